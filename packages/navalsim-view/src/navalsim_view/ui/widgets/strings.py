"""Display strings and formatters for the names and values of core."""

from navalsim_core import Ship, Snapshot, Squadron, units

STRIKE_NOTICE = (
    "We are sorry, captain, but the crew is exhausted and cannot continue. We must strike our colors."
)

GUN_ORDERS = {"stand-down": "Stand Down", "load": "Load", "fire-at-will": "Fire at Will"}
SAIL_LEVELS = {"none": "No sail", "topsails": "Topsails", "full": "Full sail"}
COMMANDERS = {"player": "Player", "npc": "NPC", "none": "No commander"}
RULESETS = {"launch": "Classic", "extended": "Extended"}
"""As a button, "Launch" would read as the one that starts the battle."""
SIGNALS = {
    "line-abreast-starboard": "Line abreast to starboard",
    "line-abreast-port": "Line abreast to port",
    "line-ahead": "Line ahead",
    "line-astern": "Line astern",
    "engage-at-will": "Engage at will",
    "heave-to": "Heave to",
    "engage-target": "Engage my target",
}

MORALE = ("Breaking", "Wavering", "Shaken", "Steady")
"""One label per quarter of the morale scale. For other ships, the player sees only this label."""

_EXACT_BELOW_YD = 200
_COMPASS_POINTS = (
    "N",
    "NNE",
    "NE",
    "ENE",
    "E",
    "ESE",
    "SE",
    "SSE",
    "S",
    "SSW",
    "SW",
    "WSW",
    "W",
    "WNW",
    "NW",
    "NNW",
)
_RELATIVE_BEARINGS = (
    "ahead",
    *(f"on the starboard {sector}" for sector in ("bow", "beam", "quarter")),
    "astern",
    *(f"on the port {sector}" for sector in ("quarter", "beam", "bow")),
)


def format_label(name: str) -> str:
    """Convert a kebab-case `name` to a label: `under-command` becomes "Under command"."""
    return name.replace("-", " ").capitalize()


def format_name(ship: Ship) -> str:
    """Return the class and 1-based index of `ship`. Unlike core's per-side names, it is unique."""
    return f"{ship.particulars.label} {ship.index + 1}"


def format_signal(snapshot: Snapshot, squadron: Squadron) -> str:
    """Describe the current signal of `squadron`, with the name of any ship that it targets."""
    if squadron.target is None:
        return SIGNALS.get(squadron.signal or "", "")
    target = snapshot.ships[squadron.target]
    return f"Engage {format_name(target)}" if target.active else "Target struck: engage at will"


def get_morale_level(morale: float) -> int:
    return min(max(int(morale * len(MORALE)), 0), len(MORALE) - 1)


def format_men(count: int) -> str:
    return f"{count} {'man' if count == 1 else 'men'}"


def format_morale(morale: float) -> str:
    return MORALE[get_morale_level(morale)]


def format_relative_bearing(bearing_deg: float) -> str:
    """Describe `bearing_deg`, measured clockwise from the bow, as in "on the port bow"."""
    return _RELATIVE_BEARINGS[round(bearing_deg / 45) % 8]


def format_bearing(bearing_deg: float) -> str:
    """Return the nearest of the 16 compass points to `bearing_deg`, such as "NNE"."""
    return _COMPASS_POINTS[round(bearing_deg / 22.5) % 16]


def get_status_tags(ship: Ship) -> tuple[str, ...]:
    """Return the tags, such as "struck" or "dismasted", that follow the name of `ship` on its label."""
    if ship.prize_of:
        return ("prize",)
    tags = {"struck": ship.struck, "dismasted": ship.dismasted, "grappled": ship.grappled_to is not None}
    return tuple(tag for tag, applies in tags.items() if applies)


def format_status(ship: Ship) -> str:
    if ship.prize_of:
        return f"Prize of the {ship.prize_of.capitalize()}"
    grade = f"{format_label(ship.grade)} " if ship.commander == "npc" else ""
    return f"{grade}{COMMANDERS[ship.commander]} · {format_label(ship.status)} · {ship.side.capitalize()}"


def format_yards(range_m: float, *, coarse: bool = False) -> str:
    """Format `range_m` in yards, rounded to tens if `coarse` or long, so that the last digit is stable."""
    range_yd = range_m / units.YARD_M
    return f"{round(range_yd, 0 if range_yd < _EXACT_BELOW_YD and not coarse else -1):,.0f} yd"


def format_time(seconds: float) -> str:
    minutes, remainder_s = divmod(int(seconds), 60)
    return f"{minutes}:{remainder_s:02}"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
