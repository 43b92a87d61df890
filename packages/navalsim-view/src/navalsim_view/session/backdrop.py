"""The battle behind the start screen: two lines of ships exchanging broadsides in evening light."""

from navalsim_core import Battle, Conditions, GunOrder, Setup, ShipSetup, load_rules
from navalsim_view.session.local import LocalSession

DURATION_S = 240
"""After this time the lines have drifted out of formation, and the backdrop should restart."""

_SETTLING_S = 75
_COURSE_DEG = 90
_SHIPS = (
    ("frigate", "crown", 0, 0),
    ("seventy-four", "crown", -140, 75),
    ("frigate", "crown", -280, 130),
    ("frigate", "cabal", -110, 300),
    ("seventy-four", "cabal", -260, 330),
)
"""Each ship's class, side and position in metres. The camera follows the first."""


def start_backdrop() -> LocalSession:
    """Return a session under the built-in rules, so that no data overlay can remove one of its classes."""
    ships = [
        ShipSetup(
            ship_class, side, commander="player", x_m=x_m, y_m=y_m, heading_deg=_COURSE_DEG, sail="full"
        )
        for ship_class, side, x_m, y_m in _SHIPS
    ]
    conditions = Conditions(wind_kn=15, wind_from_deg=215, hour=17.8, weather="steady")
    battle = Battle(Setup(ships, ruleset="extended", conditions=conditions), load_rules())
    for index, ship in enumerate(ships):
        battle.command(index, GunOrder("port" if ship.side == "crown" else "starboard", "fire-at-will"))
    battle.run(seconds=_SETTLING_S)
    return LocalSession(battle)
