"""The scenario table: each scenario's start positions, bots, default pairs and time limit."""

from collections.abc import Callable
from functools import partial
from itertools import product

from attrs import frozen

from navalsim_core import SHOTS, STARTS, WEATHERS, Battle, Conditions, Rules, ShipSetup
from navalsim_tools.pace.matches import bots, historical_actions, squadron_bots, start_positions
from navalsim_tools.pace.matches.lineups import MAX_SHIPS
from navalsim_tools.pace.matches.match_spec import MatchSpec, Pair, StatOverrides

_MID_LINE_INDEX = 3
_STERN_CHASE_YD = 438  # 400.5 m
_ALWAYS_BOARD_STATS = (
    ("board_odds", 1e-6),
    ("board_lengths", 100),
    ("board_speed_share", 10),
    ("board_run_s", 3600),
)


def _list_all_pairs(rules: Rules) -> list[Pair]:
    return list(product(rules.classes, rules.classes))


def _list_mirror_pairs(rules: Rules) -> list[Pair]:
    return [(name, name) for name in rules.classes]


def _list_officer_pairs(rules: Rules) -> list[Pair]:
    return [(f"frigate@{officer}", "frigate") for officer in rules.officers]


def _list_squadron_pairs(_: Rules) -> list[Pair]:
    lineups = ["seventy-four", *(f"{count}*seventy-four" for count in range(2, MAX_SHIPS + 1))]
    return [(lineup, lineup) for lineup in lineups]


def _fix_pair(crown: str, cabal: str | None = None) -> Callable[[Rules], list[Pair]]:
    return lambda _: [(crown, cabal or crown)]


@frozen
class Scenario:
    description: str
    ships: Callable[[MatchSpec, float], list[ShipSetup]]
    """Returns the ships for a match spec and a wind direction."""
    pairs: Callable[[Rules], list[Pair]] = _list_mirror_pairs
    bot: Callable[[Battle, int], bots.Bot] | None = None
    """Creates the bot for each `player` ship."""
    limit_s: float = 30 * 60
    poll_s: float = 2
    """The interval between snapshots, for bots and for metrics collection."""
    hand_set_rival: bool = False
    grades: tuple[str, str] | None = None
    """The grades of the challenger's side and of the other side, if the scenario fixes them."""
    has_challenger: bool = False
    """Whether one side counts as the challenger even without a bot."""
    real_time: bool = False
    """Whether the time scales are reset to 1."""
    drill: bool = False
    """Whether the bot ends the match early, so that combat metrics do not apply."""
    until_hit: bool = False
    """Whether the match ends at the first hull hit."""
    squadrons: bool = False
    """Whether a pair may have several ships per side."""
    extended: bool = False
    """Whether it needs the Extended rules."""
    captains: tuple[StatOverrides, StatOverrides] | None = None
    """Stat overrides for the challenger's captain and for the other side's."""
    conditions: tuple[Conditions, ...] = ()
    """Selected cyclically by seed. Unset fields come from the link, or else from the rules."""
    extra_metrics: tuple[str, ...] = ()
    """Additional metric columns for its table of pairs."""

    def get_conditions(self, seed: int) -> Conditions:
        return self.conditions[seed % len(self.conditions)] if self.conditions else Conditions()

    @property
    def allows_user_captain(self) -> bool:
        """Whether both sides are commanded by captains that the scenario does not constrain."""
        return not (self.bot or self.has_challenger or self.hand_set_rival or self.real_time)


_ALL_PAIRS = partial(Scenario, pairs=_list_all_pairs, poll_s=10, squadrons=True)
_VERSUS_BOT = partial(Scenario, ships=start_positions.spawn_with_player)

SCENARIOS = {
    "standard": _ALL_PAIRS("A duel from the standard start", start_positions.spawn_lines),
    "close": _ALL_PAIRS("A duel from 100 m abeam, before the wind", start_positions.spawn_abeam),
    "weather-gage": _ALL_PAIRS("A duel with the Crown 1 km to windward", start_positions.spawn_weather_gage),
    "fleet": Scenario(
        "8 against 8 from the standard start, each side under its admiral",
        partial(start_positions.spawn_lines, count=MAX_SHIPS),
        _fix_pair("seventy-four"),
        limit_s=60 * 60,
        squadrons=True,
    ),
    "awkward": Scenario(
        "A duel from rest on any bearing, one ship head to wind", start_positions.spawn_at_rest, poll_s=10
    ),
    "hand-set": Scenario(
        "The captain against its hand-set self",
        start_positions.spawn_lines,
        poll_s=10,
        hand_set_rival=True,
        squadrons=True,
    ),
    **{
        f"{better}-{worse}": Scenario(
            f"A duel in which {better} challenges {worse}",
            start_positions.spawn_lines,
            poll_s=10,
            grades=(better, worse),
            has_challenger=True,
            squadrons=True,
        )
        for better, worse in (("hard", "normal"), ("normal", "easy"))
    },
    "short-guns": Scenario(
        "A duel with the Crown 1 km to windward, and a tenth of its guns' elevation",
        start_positions.spawn_low_elevation,
        poll_s=10,
    ),
    "admiral": Scenario(
        "8 against 8, in which only the challenger has an admiral",
        start_positions.spawn_one_admiral,
        _fix_pair("seventy-four"),
        limit_s=60 * 60,
        poll_s=10,
        has_challenger=True,
    ),
    "holds-course": _VERSUS_BOT("Against a player who holds course under topsails", bot=bots.HoldCourseBot),
    "holds-course-full": Scenario(
        "Against a player who holds course under full sail",
        partial(start_positions.spawn_with_player, sail="full"),
        bot=bots.HoldCourseBot,
    ),
    "circles": _VERSUS_BOT(
        "Against a player who keeps the helm hard over, under topsails", bot=bots.CircleBot, poll_s=10
    ),
    "circles-full": Scenario(
        "Against a player who keeps the helm hard over, under full sail",
        partial(start_positions.spawn_with_player, sail="full"),
        bot=bots.CircleBot,
        poll_s=10,
    ),
    "lies-still": Scenario(
        "Against a player who sets no sail",
        partial(start_positions.spawn_with_player, sail="none"),
        bot=bots.StationaryBot,
        poll_s=10,
    ),
    "chased": Scenario(
        "Against a player who chases from 400 m astern", start_positions.spawn_chase, bot=bots.ChaseBot
    ),
    "skilled": _VERSUS_BOT(
        "Against a player who loads early, closes and fires inside 200 m", bot=bots.SkilledFullSailBot
    ),
    "skilled-topsails": _VERSUS_BOT(
        "Against a skilled player who never makes more sail", bot=bots.SkilledBot
    ),
    **{
        f"skilled-{grade}": _VERSUS_BOT(
            f"The skilled player against {grade}, from each side and passing on each hand in turn",
            bot=bots.SkilledRandomSideBot,
            grades=(grade, grade),
        )
        for grade in ("easy", "normal")
    },
    "weaver": Scenario(
        "Against a Crown player who starts 150 m astern, and weaves across the wake to fire",
        start_positions.spawn_astern,
        _fix_pair("brig", "frigate"),
        bots.WeaveBot,
    ),
    "weaver-hard": Scenario(
        "The weaving player against hard",
        start_positions.spawn_astern,
        _fix_pair("frigate"),
        bots.WeaveBot,
        grades=("hard", "hard"),
    ),
    "idle": _VERSUS_BOT("Against a player who touches nothing", bot=bots.Bot, poll_s=10),
    "fleet-idle": Scenario(
        "8 against 8 with a player in mid-line who touches nothing",
        partial(start_positions.spawn_with_player, count=MAX_SHIPS, player_index=_MID_LINE_INDEX),
        _fix_pair("seventy-four"),
        bots.Bot,
        limit_s=60 * 60,
    ),
    "historical": Scenario(
        "Frigates held 50 m abeam, one battery manned, no sail, time scales at 1",
        start_positions.spawn_frozen,
        _fix_pair("frigate"),
        bots.SingleBatteryBot,
        limit_s=2 * 60 * 60,
        poll_s=60,
        real_time=True,
    ),
    "late-loader": _VERSUS_BOT(
        "A player who first orders Load 20 s in", bot=bots.LateLoadBot, poll_s=1, drill=True
    ),
    "signal": Scenario(
        "A flagship that signals at the standard start",
        partial(start_positions.spawn_with_player, count=MAX_SHIPS),
        _fix_pair("seventy-four"),
        squadron_bots.SignalBot,
        limit_s=120,
        drill=True,
    ),
    "line-before-action": Scenario(
        "4 against 4 from the standard start, with a flagship that stands on and signals line astern at 10 s",
        partial(start_positions.spawn_with_player, count=4),
        _fix_pair("frigate"),
        squadron_bots.EarlyFormationBot,
        limit_s=squadron_bots.FORM_TIMEOUT_S,
        drill=True,
    ),
    "heave-to": Scenario(
        "A ship under full sail, on any heading, is signalled to heave to",
        start_positions.spawn_heave_to_drill,
        bot=squadron_bots.HeaveToBot,
        limit_s=10 * 60,
        poll_s=1,
        drill=True,
    ),
    "beat": Scenario(
        "The captain beats toward a moored enemy 3 km dead to windward, in 12 kn",
        start_positions.spawn_beating,
        bot=bots.WindwardMarkBot,
        limit_s=90 * 60,
        poll_s=30,
        drill=True,
        conditions=(Conditions(wind_kn=12),),
        extended=True,
        extra_metrics=("windward_kn",),
    ),
    **{
        line: Scenario(
            f"Seven ships form {line.replace('-', ' ')}, and again after the flagship wears",
            start_positions.spawn_line_drill,
            _fix_pair("seventy-four"),
            partial(squadron_bots.FormLineBot, line=line),
            limit_s=squadron_bots.LINE_DRILL_TIMEOUT_S,
            drill=True,
        )
        for line in squadron_bots.LINE_BEARINGS_DEG
    },
}

_FRIGATE_DUEL = partial(
    Scenario, ships=start_positions.spawn_lines, pairs=_fix_pair("frigate"), poll_s=10, extended=True
)

SCENARIOS |= {
    "crippled": _FRIGATE_DUEL(
        "A duel with spars twenty times as frail, whose fall shakes nobody", ships=start_positions.spawn_frail
    ),
    **{
        f"only-{shot}": _FRIGATE_DUEL(
            f"Against a captain held to {shot} shot", has_challenger=True, captains=((("loads", index),), ())
        )
        for index, shot in enumerate(SHOTS)
    },
    **{
        f"flight-{shot}": _FRIGATE_DUEL(
            f"A player flees from 200 m abeam under full sail, and the captain is held to {shot} shot",
            ships=start_positions.spawn_fleeing,
            bot=bots.FleeBot,
            limit_s=15 * 60,
            poll_s=2,
            drill=True,
            captains=((), (("loads", SHOTS.index(shot)),)),
        )
        for shot in ("chain", "round")
    },
    **{
        f"double-{gap_m}": _FRIGATE_DUEL(
            f"Double shot challenges round, held {gap_m} m abeam with no sail",
            ships=partial(start_positions.spawn_frozen, gap_m=gap_m),
            bot=bots.DoubleShotBot,
            limit_s=2 * 60 * 60,
            poll_s=60,
            has_challenger=True,
        )
        for gap_m in (50, 100, 400)
    },
    **{
        f"salvos-{shot}-{gap_m}": _FRIGATE_DUEL(
            f"Three broadsides of {shot} shot at a ship held {gap_m} m abeam, under topsails or full sail",
            ships=partial(start_positions.spawn_gunnery_drill, gap_m=gap_m),
            bot=partial(bots.SalvoBot, shot=shot),
            drill=True,
            extra_metrics=("spars_felled", "men_hit"),
        )
        for shot, gap_m in product(("round", "chain"), (100, 300))
    },
    "squadron": _FRIGATE_DUEL(
        "4 against 4 from the standard start, each side under its admiral",
        ships=partial(start_positions.spawn_lines, count=4),
        limit_s=60 * 60,
        squadrons=True,
        extra_metrics=("ships_losing_spars",),
    ),
    "boarder": _FRIGATE_DUEL(
        "Against a captain that always runs aboard", has_challenger=True, captains=(_ALWAYS_BOARD_STATS, ())
    ),
    "officer": _FRIGATE_DUEL(
        "A duel in which the challenger has the officers of the pair's first ship",
        ships=start_positions.spawn_with_officers,
        pairs=_list_officer_pairs,
        has_challenger=True,
        extra_metrics=("challenger_wins",),
    ),
    **{
        name: _FRIGATE_DUEL(
            f"The {action.ship_class}s of {action.date} (ROOSEVELT, chapter {action.chapter}), "
            "time scales at 1",
            ships=historical_actions.spawn_combatants,
            pairs=_fix_pair(action.ship_class),
            limit_s=4 * 60 * 60,
            poll_s=60,
            real_time=True,
        )
        for name, action in historical_actions.ACTIONS.items()
    },
}

_IN_WEATHER = partial(Scenario, ships=start_positions.spawn_lines, limit_s=45 * 60, poll_s=10, extended=True)

WEATHER_SCENARIOS = {
    f"{start}-{weather}": _IN_WEATHER(
        f"The {start} start in a {weather} wind, of 8, 20 and 32 kn in turn",
        conditions=tuple(Conditions(wind_kn=kn, weather=weather, start=start) for kn in (8, 20, 32)),
        extra_metrics=("escapes",) if start == "chase" else (),
    )
    for start, weather in product(STARTS, WEATHERS)
}
CHASES = tuple(f"chase-{weather}" for weather in WEATHERS)

SCENARIOS |= WEATHER_SCENARIOS | {
    f"gage-{wind_kn}": _IN_WEATHER(
        f"The crown-windward start in {wind_kn} kn",
        pairs=lambda _: [(name, name) for name in ("frigate", "seventy-four")],
        conditions=(Conditions(wind_kn=wind_kn, start="crown-windward"),),
    )
    for wind_kn in (12, 32)
}

STERN_CHASES = {
    f"{name}-{wind_kn}": _IN_WEATHER(
        f"The chase start from 400 m astern in {wind_kn} kn, for 20 minutes, {armament} chase guns",
        ships=spawn_ships,
        limit_s=20 * 60,
        conditions=(Conditions(wind_kn=wind_kn, start="chase", range_yd=_STERN_CHASE_YD),),
        extra_metrics=("caught",),
    )
    for name, armament, spawn_ships in (
        ("chasers", "with", start_positions.spawn_lines),
        ("no-chasers", "without", start_positions.spawn_without_chasers),
    )
    for wind_kn in (8, 20, 32)
}
SCENARIOS |= STERN_CHASES
_FLEET_STARTS = [start for start in STARTS if start != "chase"]

CONTACT_SCENARIOS = {
    f"contact-{start}-{wind_kn}": Scenario(
        f"The {start} start in {wind_kn} kn, until the first hull hit",
        start_positions.spawn_lines,
        _list_squadron_pairs,
        poll_s=60,
        drill=True,
        until_hit=True,
        squadrons=True,
        conditions=(Conditions(wind_kn=wind_kn, start=start),),
        extra_metrics=("first_hit_s",),
    )
    for wind_kn, start in product((20, 8), _FLEET_STARTS)
}

SCENARIOS |= CONTACT_SCENARIOS | {
    f"fleet-{start}": Scenario(
        f"Squadrons from the {start} start, each under its admiral",
        start_positions.spawn_lines,
        _fix_pair("6*seventy-four"),
        limit_s=60 * 60,
        poll_s=5,
        squadrons=True,
        conditions=(Conditions(start=start),),
        extra_metrics=("first_hit_s", "opened_in_line", "kept_in_action"),
    )
    for start in _FLEET_STARTS
}

DEFAULT_SCENARIOS = ("standard", "close", "weather-gage", "fleet")
