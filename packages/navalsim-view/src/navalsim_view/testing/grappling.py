"""Builds a two-ship battle in which ship 0 boards ship 1, with modifiers that guarantee it wins."""

from navalsim_core import Battle, Board, Modifier, Setup, ShipSetup
from navalsim_view.interpolation.state import InterpolatedState

_STAT_MULTIPLIERS = {
    "grapple_ft": 3,
    "grapple_kn": 3,
    "carry_s": 0.5,
    "cut_free_per_s": 0,
    "melee_loss_per_s": 0.1,
    "melee_noise": 0,
}


def create_boarding_battle(
    attacker="frigate", defender="frigate", *, heading_deg=0, ahead_m=0, extra_ships=()
):
    def create_ship(ship_class, side, prowess, **position):
        stats = _STAT_MULTIPLIERS | {"prowess": prowess}
        modifiers = [Modifier(stat, multiply=factor) for stat, factor in stats.items()]
        return ShipSetup(
            ship_class, side, commander="player", speed_kn=0, sail="none", modifiers=modifiers, **position
        )

    ships = [
        create_ship(attacker, "crown", 8, x_m=0, y_m=0, heading_deg=0),
        create_ship(defender, "cabal", 0.2, x_m=22, y_m=ahead_m, heading_deg=heading_deg),
    ]
    battle = Battle(Setup(ships=[*ships, *extra_ships], ruleset="extended"))
    battle.command(0, Board(True))
    return battle


def run_until(battle, predicate, interval_s=0.5):
    for _ in range(300):
        if predicate(*battle.snapshot().ships[:2]):
            return InterpolatedState.from_snapshot(battle.snapshot())
        battle.run(seconds=interval_s)
    raise AssertionError("it never happened")
