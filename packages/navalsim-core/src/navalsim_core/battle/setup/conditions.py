"""`Conditions`: the wind, time of day, weather and starting formation of a set-up."""

from typing import Any, Self

import numpy as np
from attrs import fields, frozen

from navalsim_core.sim.enums import WEATHERS
from navalsim_core.sim.runtime.rng import CONDITIONS_STREAM, derive_rng_state, to_unit_float
from navalsim_core.validation import (
    create_choice_field,
    create_float_field,
    parse_int,
)

STARTS = ("abreast", "lines", "crown-windward", "cabal-windward", "chase")
MAX_SEED = 2**63 - 1
LIMITS = {"wind_kn": (1, 60), "wind_from_deg": (0, 360), "range_yd": (100, 20_000), "hour": (0, 24)}


def sample_uniform(seed: int, stream_id: int, index: int) -> float:
    """Return a uniform sample in [0, 1) that depends only on `seed`, `stream_id` and `index`."""
    with np.errstate(over="ignore"):
        return to_unit_float(derive_rng_state(np.uint64(seed), stream_id, index))


@frozen(kw_only=True, repr=False)
class Conditions:
    """The environment and starting formation of a battle. A field left as None takes the rules' default.

    If any field is set, the starting formation rotates with the wind, so that no ship starts in irons.
    """

    wind_kn: float | None = create_float_field(*LIMITS["wind_kn"], default=None)
    """The initial mean wind speed."""
    wind_from_deg: float | None = create_float_field(*LIMITS["wind_from_deg"], default=None)
    range_yd: float | None = create_float_field(*LIMITS["range_yd"], default=None)
    """The initial distance between the two sides."""
    hour: float | None = create_float_field(*LIMITS["hour"], default=None)
    """The hour of day. It affects only lighting."""
    weather: str | None = create_choice_field(WEATHERS, "weather", default=None)
    """`steady`; `shifting`, with gusts; or `rising`, which also veers and builds the sea."""
    start: str | None = create_choice_field(STARTS, "start", default=None)
    """`abreast` or `lines`, meeting across the wind; `crown-windward` or `cabal-windward`, side by side;
    or `chase`, with the Crown astern of a Cabal that runs until it is caught."""

    @classmethod
    def drawn(cls, seed: int) -> Self:
        """Return random conditions determined by `seed`: 8 to 28 kn, daylight, and any start but `chase`."""
        seed = parse_int(seed, "seed", 0, MAX_SEED)

        def sample_choice(index: int, choices: Any) -> Any:
            return choices[int(sample_uniform(seed, CONDITIONS_STREAM, index) * len(choices))]

        return cls(
            wind_kn=sample_choice(0, range(8, 29, 2)),
            wind_from_deg=sample_choice(1, range(0, 360, 45)),
            hour=sample_choice(2, range(6, 19)),
            weather=sample_choice(3, WEATHERS),
            start=sample_choice(4, STARTS[:-1]),
        )

    def __repr__(self) -> str:
        values = {attribute.name: getattr(self, attribute.name) for attribute in fields(Conditions)}
        arguments = (f"{name}={value!r}" for name, value in values.items() if value is not None)
        return f"Conditions({', '.join(arguments)})"
