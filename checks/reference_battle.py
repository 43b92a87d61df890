"""The reference battle: a ten-minute record of 8 against 8, whose digests must match on every platform.

python checks/reference_battle.py print its final digest python checks/reference_battle.py check fail unless
it and two scenes with live captains match their pins python checks/reference_battle.py pin update its pins,
which requires that `SIM` was incremented

It imports only core, so it runs in any environment that has core.
"""

import sys
from collections.abc import Callable
from pathlib import Path

from navalsim_core import Battle, Scene

RECORD_PATH = Path(__file__).with_suffix(".json")
LAUNCH_SCENE_PATH, EXTENDED_SCENE_PATH = (
    RECORD_PATH.parents[1] / "scenes" / "fleet.toml",
    RECORD_PATH.with_name("reference_extended.toml"),
)
MISMATCH_ADVICE = (
    "saved fights have changed; undo that or, if it corrects a wrong result, raise SIM and run `nox -s pin`"
)


def replay_record(transform: Callable[[Battle], Battle] = lambda battle: battle) -> Battle:
    """Replay the record to its end, passing the battle through `transform` before each second."""
    scene = Scene.load(RECORD_PATH)
    battle = Battle.replay(scene)
    while battle.time_s < scene.duration_s:
        battle = transform(battle)
        battle.run(seconds=1)
    return battle


def load_pinned_digest() -> str:
    return Scene.load(RECORD_PATH).pins[-1].digest


def check_pins() -> None:
    if (at_s := Scene.load(RECORD_PATH).first_difference_s()) is not None:
        sys.exit(f"{RECORD_PATH.name} differs from {at_s:g} s: {MISMATCH_ADVICE}.")
    for scene_path in (LAUNCH_SCENE_PATH, EXTENDED_SCENE_PATH):
        if (at_s := Scene.load(scene_path).first_difference_s()) is not None:
            sys.exit(
                f"{scene_path.name} differs from {at_s:g} s; if captains have changed, run `nox -s pin`."
            )
    print(load_pinned_digest())


def update_pins() -> None:
    scene = Scene.load(RECORD_PATH)
    repinned = scene.pinned(checkpoint.at_s for checkpoint in scene.pins)
    if repinned.sim != scene.sim:
        repinned.save(RECORD_PATH)
    elif repinned.pins != scene.pins:
        sys.exit(f"{RECORD_PATH.name}: {MISMATCH_ADVICE}.")


if __name__ == "__main__":
    if sys.argv[1:] == ["pin"]:
        update_pins()
    elif sys.argv[1:]:
        check_pins()
    else:
        print(replay_record().digest())
