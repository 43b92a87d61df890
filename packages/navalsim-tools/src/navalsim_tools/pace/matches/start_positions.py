"""Functions that return the initial ships for a `MatchSpec`, given the wind direction `wind_deg`."""

import random
from itertools import cycle, islice

from attrs import evolve

from navalsim_core import SIDES, Modifier, ShipSetup
from navalsim_tools.geometry import to_east_north
from navalsim_tools.pace.captains import DEFAULT_GRADE
from navalsim_tools.pace.matches.lineups import MAX_SHIPS
from navalsim_tools.pace.matches.match_spec import MatchSpec, get_turn_direction

# near the golden angle and coprime with 360, so consecutive seeds cover the compass
_STRIDE_DEG = 137
_LUFFED_DEG, _LUFFED_KN = 80, 6  # tuning guesses
_FRAILTY_MULTIPLIER = 20
_INTERVAL_M = 150  # between ships in a column; a tuning guess


def _compute_offset(range_m: float, bearing_deg: float) -> list[int]:
    """Return [east, north], rounded to whole metres so that the result is the same on every platform."""
    return [round(metres) for metres in to_east_north(range_m, bearing_deg)]


def _set_pose(ship: ShipSetup, range_m: float, bearing_deg: float, heading_deg: float) -> ShipSetup:
    """Return `ship` positioned at `range_m` and `bearing_deg` from the origin, with `heading_deg`."""
    x_m, y_m = _compute_offset(range_m, bearing_deg)
    return evolve(ship, x_m=x_m, y_m=y_m, heading_deg=heading_deg)


def _make_distant_enemy(enemy: ShipSetup, wind_deg: float) -> ShipSetup:
    """Return `enemy` frozen 50 km away, so that the battle stays undecided and the captains keep sailing."""
    return evolve(_set_pose(enemy, 50_000, wind_deg + 180, wind_deg + 90), commander="none", frozen=True)


def _sample_course_deg(spec: MatchSpec, wind_deg: float) -> float:
    return wind_deg + 100 + round(160 * random.Random(spec.seed).random())


def _make_side(spec: MatchSpec, side: str, count: int = 1) -> list[ShipSetup]:
    """Return the ships of `side`, repeating the lineup cyclically if it has fewer than `count`."""
    ships = spec.get_ships(side)
    return [
        ShipSetup(name, side, grade=spec.grade if grade == DEFAULT_GRADE else grade, officers=officers)
        for name, grade, officers in islice(cycle(ships), max(count, len(ships)))
    ]


def _spawn_columns(
    spec: MatchSpec, gap_m: float, crown_bearing_deg: float, heading_deg: float
) -> list[ShipSetup]:
    """Return both sides in line astern, with the Crown `gap_m` from the Cabal on `crown_bearing_deg`."""
    ships = []
    for side, bearing_deg in zip(SIDES, (crown_bearing_deg, crown_bearing_deg + 180), strict=True):
        east_m, north_m = _compute_offset(gap_m / 2, bearing_deg)
        for index, ship in enumerate(_make_side(spec, side)):
            x_m, y_m = _compute_offset(index * _INTERVAL_M, heading_deg + 180)
            ships.append(evolve(ship, x_m=east_m + x_m, y_m=north_m + y_m, heading_deg=heading_deg))
    return ships


def spawn_lines(spec: MatchSpec, _wind_deg: float, count: int = 1) -> list[ShipSetup]:
    return [ship for side in SIDES for ship in _make_side(spec, side, count)]


def spawn_with_player(
    spec: MatchSpec, wind_deg: float, count: int = 1, player_index: int = 0, sail: str = "topsails"
) -> list[ShipSetup]:
    ships = spawn_lines(spec, wind_deg, count)
    index = SIDES.index(spec.challenger) * count + player_index
    ships[index] = evolve(ships[index], commander="player", sail=sail)
    return ships


def spawn_abeam(spec: MatchSpec, wind_deg: float, gap_m: float = 100) -> list[ShipSetup]:
    """Return both sides abreast and running before the wind, so that neither is to windward."""
    return _spawn_columns(spec, gap_m, wind_deg - 90, wind_deg + 180)


def spawn_weather_gage(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    return _spawn_columns(spec, 1000, wind_deg, wind_deg + 90)


def spawn_at_rest(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    # the only method whose sequence is stable across Python versions
    sample = random.Random(spec.seed).random
    range_m, bearing_deg = 40 + 600 * sample(), 360 * sample()
    ships = []
    for turn_deg, ship in zip((0, 180), spawn_lines(spec, wind_deg), strict=True):
        heading_deg = wind_deg if ship.side == spec.challenger else round(360 * sample())
        ships.append(evolve(_set_pose(ship, range_m, bearing_deg + turn_deg, heading_deg), speed_kn=0))
    return ships


def spawn_chase(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    course_deg = _sample_course_deg(spec, wind_deg)
    return [
        _set_pose(ship, 200, course_deg + 180 * (ship.commander == "player"), course_deg)
        for ship in spawn_with_player(spec, wind_deg)
    ]


def spawn_line_drill(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    """Return a squadron and a distant enemy. The seed selects the flagship's index and the wind's quarter."""
    course_deg = wind_deg + (135 if spec.seed // 2 % 2 else 225)
    ships = spawn_with_player(spec, wind_deg, MAX_SHIPS, player_index=spec.seed // 4 % MAX_SHIPS)
    enemy = next(ship for ship in ships if ship.side != spec.challenger)
    return [
        *(evolve(ship, heading_deg=course_deg) for ship in ships if ship.side == spec.challenger),
        _make_distant_enemy(enemy, wind_deg),
    ]


def spawn_frozen(spec: MatchSpec, wind_deg: float, gap_m: float = 50) -> list[ShipSetup]:
    return [
        evolve(ship, commander="player", sail="none", frozen=True)
        for ship in spawn_abeam(spec, wind_deg, gap_m)
    ]


def spawn_gunnery_drill(spec: MatchSpec, wind_deg: float, gap_m: float) -> list[ShipSetup]:
    """Return a player, and a target that never strikes `gap_m` to port. The seed selects its sail level."""
    sail = "full" if get_turn_direction(spec.seed) > 0 else "topsails"
    never_strikes = (Modifier("breaking_loss", multiply=10, source="pace tool"),)
    course_deg = wind_deg + 180
    return [
        evolve(_set_pose(ship, 0, 0, course_deg), frozen=True)
        if ship.commander == "player"
        else evolve(
            _set_pose(ship, gap_m, course_deg - 90, course_deg),
            commander="none",
            sail=sail,
            frozen=True,
            modifiers=never_strikes,
        )
        for ship in spawn_with_player(spec, wind_deg)
    ]


def spawn_with_officers(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    """Give the challenger the officers of the pair's first ship, and the other side those of the second."""
    ships = spawn_lines(spec, wind_deg)
    sources = ships if spec.challenger == "crown" else ships[::-1]
    return [evolve(ship, officers=source.officers) for ship, source in zip(ships, sources, strict=True)]


def spawn_frail(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    """Return ships whose spars fall after a few hits with no morale loss, so that both fight on dismasted."""
    scales = {"mast_frailty": _FRAILTY_MULTIPLIER, "rigging_frailty": _FRAILTY_MULTIPLIER, "mast_shock": 0}
    modifiers = tuple(Modifier(stat, multiply=factor, source="pace tool") for stat, factor in scales.items())
    return [evolve(ship, modifiers=modifiers) for ship in spawn_lines(spec, wind_deg)]


def spawn_without_chasers(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    modifiers = tuple(Modifier(f"{end}_chasers", multiply=0, source="pace tool") for end in ("bow", "stern"))
    return [evolve(ship, modifiers=modifiers) for ship in spawn_lines(spec, wind_deg)]


def spawn_fleeing(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    """Return two ships abreast under full sail. The seed selects the course and the player's side."""
    course_deg = _sample_course_deg(spec, wind_deg)
    player_deg = course_deg + 90 * get_turn_direction(spec.seed)
    ships = [evolve(ship, sail="full") for ship in spawn_with_player(spec, wind_deg)]
    return [
        _set_pose(ship, 100, player_deg + 180 * (ship.commander != "player"), course_deg) for ship in ships
    ]


def spawn_beating(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    """Return a captain on a beam reach, 3 km dead to leeward of a frozen player. The seed sets the tack."""
    heading_deg = wind_deg + 90 * get_turn_direction(spec.seed)
    return [
        evolve(_set_pose(ship, 3000, wind_deg, heading_deg), sail="none", frozen=True)
        if ship.commander == "player"
        else _set_pose(ship, 0, 0, heading_deg)
        for ship in spawn_with_player(spec, wind_deg)
    ]


def spawn_astern(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    """Return a Crown player astern of the enemy, so the pair fixes its class. The seed selects the course."""
    course_deg = _sample_course_deg(spec, wind_deg)
    crown, cabal = spawn_lines(spec, wind_deg)
    return [
        _set_pose(evolve(crown, commander="player"), 75, course_deg + 180, course_deg),
        _set_pose(cabal, 75, course_deg, course_deg),
    ]


def spawn_low_elevation(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    windward, leeward = spawn_weather_gage(spec, wind_deg)
    modifier = Modifier("max_elevation_deg", multiply=0.1, source="pace tool")
    return [evolve(windward, modifiers=(modifier,)), leeward]


def spawn_one_admiral(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    """Return two full squadrons, with the admiral disabled on the side opposing the challenger."""
    no_admiral = Modifier("admiral", multiply=0, source="pace tool")
    return [
        ship if ship.side == spec.challenger else evolve(ship, modifiers=(no_admiral,))
        for ship in spawn_lines(spec, wind_deg, MAX_SHIPS)
    ]


def spawn_heave_to_drill(spec: MatchSpec, wind_deg: float) -> list[ShipSetup]:
    """Return one captain under full sail on a seeded heading, 300 m to leeward of a frozen flagship.

    Within `_LUFFED_DEG` of the wind, where its steady speed may be 0, it starts at `_LUFFED_KN`.
    """
    off_deg = spec.seed * _STRIDE_DEG % 360
    template = spawn_lines(spec, wind_deg)[SIDES.index(spec.challenger)]
    [enemy] = (ship for ship in spawn_lines(spec, wind_deg) if ship.side != spec.challenger)
    speed_kn = _LUFFED_KN if min(off_deg, 360 - off_deg) < _LUFFED_DEG else None
    return [
        evolve(
            _set_pose(template, 300, wind_deg, wind_deg + 90), commander="player", sail="none", frozen=True
        ),
        evolve(_set_pose(template, 0, 0, wind_deg + off_deg), sail="full", speed_kn=speed_kn),
        _make_distant_enemy(enemy, wind_deg),
    ]
