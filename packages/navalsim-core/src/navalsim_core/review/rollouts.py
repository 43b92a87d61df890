"""Monte Carlo rollouts: a battle fought on from one moment to its end, with new random streams."""

from typing import Self

from attrs import evolve, frozen

from navalsim_core.battle.battle import Battle
from navalsim_core.battle.commands import CommandTuple, SetCommander, pack_command
from navalsim_core.battle.engine.engine import Engine
from navalsim_core.battle.setup.spawn import get_captain_stats
from navalsim_core.captain.stats import DEFAULT_GRADE
from navalsim_core.sim.enums import STEPS_PER_S
from navalsim_core.snapshot.snapshot import Snapshot

TIMEOUT_S = 30 * 60
"""A rollout that is undecided after this long is a draw."""


@frozen(eq=False)
class Moment:
    """The start state of rollouts. It is never modified, so threads can share it."""

    snapshot: Snapshot
    _engine: Engine
    _handovers: list[CommandTuple]

    @classmethod
    def from_battle(cls, battle: Battle) -> Self:
        """Copy the state of `battle`, with a captain of the default grade for each player's ship."""
        battle._log.restore_captains(battle._engine)
        engine, snapshot, handovers = battle._engine.fork(), battle.snapshot(), []
        for ship, ship_setup in zip(snapshot.ships, battle.setup.ships, strict=True):
            if ship.commander == "player":
                stats = get_captain_stats(evolve(ship_setup, grade=DEFAULT_GRADE), battle.rules)
                engine.blackboards["stats"][ship.index] = stats[0]
                handovers.append(pack_command(engine.step, ship.index, SetCommander("npc")))
        return cls(snapshot, engine, handovers)

    def run_rollout(self, side: str, seed: int) -> float:
        """Return 1 if `side` wins the rollout with `seed`, 0 if it loses, and 0.5 for a draw."""
        engine = self._engine
        if not engine.decided:
            engine = engine.fork()
            engine.reseed(seed)
            engine.run(self._handovers, None, engine.step + TIMEOUT_S * STEPS_PER_S, until_decided=True)
        return float(engine.winner == side) if engine.decided and engine.winner else 0.5
