"""Creates and verifies checkpoints."""

import hashlib
from collections.abc import Iterable

import numpy as np

from navalsim_core.battle.commands import pack_command
from navalsim_core.battle.engine.command_log import LoggedCommand, LoggedReseed
from navalsim_core.battle.engine.engine import Engine
from navalsim_core.battle.scene.entries import Pin
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.captain.stats import DEFAULT_GRADE
from navalsim_core.rules.rules import Rules
from navalsim_core.sim.enums import STEPS_PER_S
from navalsim_core.sim.runtime.structs import get_dtype
from navalsim_core.sim.state import PackedCommand


def create_checkpoint(engine: Engine) -> Pin:
    return Pin(engine.step / STEPS_PER_S, engine.compute_digest(), _get_poses(engine))


def matches_checkpoint(engine: Engine, pin: Pin) -> bool:
    return pin.places == _get_poses(engine) and (pin.places_only or pin.digest == engine.compute_digest())


def hash_battle_inputs(
    setup: Setup, rules: Rules, entries: Iterable[LoggedCommand], reseeds: Iterable[LoggedReseed]
) -> str:
    """Return a 16-digit hex hash of `setup`, `rules` (without captain stats), `entries` and `reseeds`."""
    packed = [pack_command(entry.step, entry.ship, entry.command) for entry in entries]
    commands = np.array(packed, get_dtype(PackedCommand))
    grades = "".join(
        f"{index}{ship.grade}" for index, ship in enumerate(setup.ships) if ship.grade != DEFAULT_GRADE
    )
    seeds = "".join(f" {reseed.step}:{reseed.seed}" for reseed in reseeds)
    digest = Engine.from_setup(setup, rules).compute_digest()
    return hashlib.sha256((digest + grades + seeds).encode() + commands.tobytes()).hexdigest()[:16]


def _get_poses(engine: Engine) -> tuple[tuple[float, ...], ...]:
    rows = engine.ships[["x_m", "y_m", "heading_deg"]].tolist()
    return tuple((round(x_m, 2), round(y_m, 2), round(heading_deg, 2)) for x_m, y_m, heading_deg in rows)
