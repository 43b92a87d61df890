"""A battle without captains. It must match the baseline release's, so that both simulate the same shots."""

from collections.abc import Sequence

from navalsim_core import SIDES, Battle, GunOrder, Helm, Modifier, Setup, ShipSetup, load_rules

LEVERS = {
    "time_scales": {"reload": 0.16, "crew_movement": 0.08},
    "accuracy": {"dispersion": 1.6},
    "hit_effect": {"casualties": 1, "rig_damage": 1},
}
RULES = load_rules(
    {
        "levers": {
            group: {name: {"base": base, "mark": "tuning guess"} for name, base in levers.items()}
            for group, levers in LEVERS.items()
        }
    }
)


def create_parallel_lines(classes: Sequence[str], seed: int, first_slot: int = 0) -> Setup:
    """Return two parallel lines of `classes` without captains, that never strike.

    Ship 0 is in `first_slot`.
    """
    options = {
        "commander": "player",
        "heading_deg": 100,
        "modifiers": [Modifier("breaking_loss", multiply=10)],
    }
    ships = [
        ShipSetup(
            ship_class,
            side,
            x_m=150 * ((first_slot + ship_index) % len(classes)),
            y_m=200 * side_index,
            **options,
        )
        for side_index, side in enumerate(SIDES)
        for ship_index, ship_class in enumerate(classes)
    ]
    return Setup(ships, seed)


def open_fire(battle: Battle) -> Battle:
    """Give every ship of a `create_parallel_lines` battle its only commands, and return `battle`."""
    for ship_index, ship in enumerate(battle.setup.ships):
        battle.command(ship_index, GunOrder("port" if ship.side == "crown" else "starboard", "fire-at-will"))
        battle.command(ship_index, Helm(0.01))
    return battle
