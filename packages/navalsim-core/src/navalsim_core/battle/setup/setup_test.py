import contextlib
import math
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from navalsim_core import SIDES, Battle, LineTally, Modifier, NavalsimError, Setup, ShipSetup, load_rules

LINK = "navalsim://battle?crown=frigate:player,brig&cabal=seventy-four&seed=7"
SETUP = Setup(
    [
        ShipSetup("frigate", "crown", commander="player"),
        ShipSetup("brig", "crown"),
        ShipSetup("seventy-four", "cabal"),
    ],
    seed=7,
)
CLASS_LISTS = st.lists(st.sampled_from(list(load_rules().classes)), min_size=1, max_size=8)


@pytest.mark.parametrize(
    "pasted",
    [
        LINK,
        LINK.upper(),
        f"  {LINK}\r\n",
        f'"{LINK}"',
        f"'{LINK}'.",
        f"“{LINK}”",
        f"<{LINK}>",
        f"{LINK}.",
        *(LINK + punctuation for punctuation in ",;!?)…"),
        f"[this fight]({LINK})",
        f"[{LINK}]({LINK}).",
        f"**{LINK}**",
        f"`{LINK}`",
        f"_{LINK}_",
        f"«\u00a0{LINK}\u00a0»",
        f"\u200e{LINK}\u200f",
        *(LINK.replace("-", dash) for dash in ("-\n", "-\r\n> ", "- ", "\u2011", "\u2013", "-\u200b")),
        f"\ufeff{LINK}",
        quote(LINK, safe=""),
        LINK.replace(",", "%2C").replace(":p", "%3Ap"),
        LINK.replace(",", ", ").replace("=", " = "),
        LINK.replace("&", "&amp;"),
        LINK.replace("?", "/?"),
        LINK.replace("brig", "brig:npc"),
        "navalsim://battle?seed=7&cabal=seventy-four&crown=frigate:player,brig",
    ],
)
def test_pasted_link_variants_parse_equal(pasted):
    assert Setup.from_link(pasted) == SETUP


@given(CLASS_LISTS, CLASS_LISTS, st.integers(0, 16), st.integers(0, 2**32 - 1))
def test_setup_round_trips_through_link(crown, cabal, player_index, seed):
    sides = [(key, "crown") for key in crown] + [(key, "cabal") for key in cabal]
    ships = [
        ShipSetup(*pair, commander="player" if index == player_index else "npc")
        for index, pair in enumerate(sides)
    ]
    assert Setup.from_link(Setup(ships, seed).to_link()) == Setup(ships, seed)


def test_link_seed_defaults_to_0():
    assert Setup.from_link("navalsim://battle?crown=brig&cabal=brig").seed == 0


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("crown=sloop&cabal=brig", "'sloop'; choose from first-rate, seventy-four, frigate, brig, cutter"),
        ("crown=&cabal=brig", "crown side is empty"),
        ("crown=brig&seed=1", "cabal side is empty"),
        (f"crown={'brig,' * 9}&cabal=brig", "crown side 9 ships; the maximum is 8"),
        ("crown=brig:player&cabal=brig:player", "2 ships as Player"),
        ("crown=brig:admiral&cabal=brig", "'admiral'; choose from player, npc"),
        ("crown=frigate:player", "put it in quotes"),
        ("crown=brig&cabal=brig&seed=-1", "seed must be a whole number from 0 to 4294967295"),
        ("crown=brig&cabal=brig&seed=4294967296", "seed must be"),
        ("crown=brig&cabal=brig&tide=4", "'tide'; choose from crown, cabal, seed"),
        ("crown=brig&cabal=brig&crown=brig", "gives crown twice"),
    ],
)
def test_invalid_link_error_names_cause(query, message):
    with pytest.raises(NavalsimError, match=message):
        Setup.from_link(f"navalsim://battle?{query}")


@given(st.text(), st.integers(0, len(LINK)), st.integers(0, 10))
def test_fuzzed_link_parses_or_gives_one_line_error(noise, offset, deleted_count):
    message = ""
    try:
        Setup.from_link(LINK[:offset] + noise + LINK[offset + deleted_count :])
    except NavalsimError as error:
        message = str(error)
    assert len(message.splitlines()) <= 1


@pytest.mark.parametrize(
    "ships",
    [
        [ShipSetup("brig", "crown", x_m=5), ShipSetup("brig", "cabal")],
        [ShipSetup("brig", "crown", commander="none"), ShipSetup("brig", "cabal")],
        [ShipSetup("brig", "cabal"), ShipSetup("brig", "crown")],
        [ShipSetup("brig", "crown")],
    ],
)
def test_to_link_rejects_unrepresentable_setup(ships):
    with pytest.raises(NavalsimError):
        Setup(ships).to_link()


@pytest.mark.parametrize(
    ("factory", "message"),
    [
        (lambda: ShipSetup("brig", "pirates"), "'pirates'; choose from crown, cabal"),
        (lambda: ShipSetup(None, "crown"), "unknown class None; choose from first-rate"),
        (lambda: ShipSetup("brig", "crown", x_m=math.nan), "x_m must be a finite number"),
        (lambda: ShipSetup("brig", "crown", sail="reefed"), "none, topsails, full"),
        (lambda: ShipSetup("brig", "crown", frozen="no"), "frozen must be true or false"),
        (lambda: ShipSetup("brig", "crown", modifiers=["fast"]), "list of Modifier"),
        (lambda: Modifier("reload"), "did you mean reload_s"),
        (lambda: Modifier("reload_s", multiply=math.inf), "multiply must be a finite number"),
        (lambda: Setup([ShipSetup("brig", "crown")] * 65), "crown ships must be a whole number from 0 to 64"),
        (lambda: Setup([], seed=1.5), "seed must be a whole number"),
        (lambda: Setup.from_link(None), "not a battle link"),
        (lambda: Battle(Setup([ShipSetup("sloop", "crown")])), "'sloop'; choose from first-rate"),
        (lambda: Battle(LINK), "needs a Setup"),
    ],
)
def test_invalid_setup_error_names_cause(factory, message):
    with pytest.raises(NavalsimError, match=message):
        factory()


@given(st.sampled_from(list(load_rules().stats)), st.floats(-1e308, 1e308), st.floats(-1e308, 1e308))
def test_fuzzed_modifier_is_rejected_or_within_limits(stat, add, multiply):
    with contextlib.suppress(NavalsimError):
        ship = ShipSetup("brig", "crown", modifiers=[Modifier(stat, add=add, multiply=multiply)])
        explanation, limits = Battle(Setup([ship])).explain(0, stat, gun=0), load_rules().stats[stat]
        assert limits.low <= explanation.effective <= limits.high


def test_tally_sums_ships_guns_and_broadside():
    assert SETUP.tally("crown") == LineTally(ships=2, guns=46 + 18, broadside_lb=494 + 262)


def test_default_start_is_two_facing_lines_abreast():
    snapshot = Battle(Setup.from_link("navalsim://battle?crown=brig,brig&cabal=brig,brig")).snapshot()
    south_west, north_west, _, north_east = ships = snapshot.ships
    assert (snapshot.wind.from_deg, [state.heading_deg for state in ships]) == (0, [90, 90, 270, 270])
    assert north_west.x_m == south_west.x_m == -north_east.x_m < 0
    assert north_west.y_m == north_east.y_m == -south_west.y_m > 0
    assert all(state.sail == "topsails" and state.auto_trim and state.speed_kn > 4 for state in ships)
    assert [state.name for state in ships] == ["Brig 1", "Brig 2", "Brig 1", "Brig 2"]


def test_link_errors_name_length_limit_and_data_option():
    with pytest.raises(NavalsimError, match="limit of 4,000"):
        Setup.from_link(LINK + " " * 4000)
    with pytest.raises(NavalsimError, match=r"unknown class 'sloop'.*--data"):
        Setup.from_link(LINK.replace("brig", "sloop"))


def test_link_encodes_grades():
    link = "navalsim://battle?crown=frigate:player:easy,brig&cabal=frigate:hard&seed=7"
    setup = Setup.from_link(link)
    assert [(ship_setup.commander, ship_setup.grade) for ship_setup in setup.ships] == [
        ("player", "easy"),
        ("npc", "normal"),
        ("npc", "hard"),
    ]
    assert setup.to_link() == link
    assert (
        Setup.from_link(link.replace("player:easy", " Easy : PLAYER").replace("brig", "brig:npc:normal"))
        == setup
    )
    with pytest.raises(NavalsimError, match="both easy and hard"):
        Setup.from_link(link.replace(":hard", ":hard:easy"))


def test_start_range_grows_with_line_length():
    def get_start_ships(ship_count):
        return (
            Battle(Setup([ShipSetup("brig", side) for side in SIDES for _ in range(ship_count)]))
            .snapshot()
            .ships
        )

    ranges_m = [
        get_start_ships(ship_count)[-1].x_m - get_start_ships(ship_count)[0].x_m for ship_count in (1, 2, 5)
    ]
    assert ranges_m[2] - ranges_m[0] == pytest.approx(2 * (ranges_m[1] - ranges_m[0]))
    assert ranges_m[0] < ranges_m[1]
    assert get_start_ships(2)[0].y_m < get_start_ships(2)[1].y_m
