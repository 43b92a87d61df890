"""A captain has only a player's abilities: it reads only visible state, and acts only through commands."""

import statistics

import numpy as np
import pytest

from navalsim_core import (
    GRADES,
    SIDES,
    Battle,
    Brace,
    Modifier,
    SetCommander,
    SetSail,
    Setup,
    ShipSetup,
    Signal,
)
from navalsim_core.captain.blackboard import CaptainArrays, PlannerScratch
from navalsim_core.captain.captain import update_captains
from navalsim_core.sim.runtime.structs import allocate_structs, copy_structs
from navalsim_core.sim.state import Ball, State, TargetCandidate
from navalsim_core.testing.battles import create_battle, get_ship, load_fixed_rules, make_ship
from navalsim_core.testing.captains import (
    create_squadron_battle,
    iter_snapshots,
    make_npc_ship,
    make_target_ship,
)

# Class stats are public, and sail damage is visible.
VISIBLE_FIELDS = """
    index side commander struck x_m y_m heading_deg bow_x bow_y ahead_ms across_ms turn_deg_s canvas
    orders.slot yards.pressure batteries.first_gun batteries.end_gun batteries.arc_slope
    rig.lost_fractions rig.trailing boarding.lashed boarding.prize
""".split()  # noqa: SIM905
HIDDEN_STATS = ["stats.work_rate"]
FLAGSHIP_VISIBLE_FIELDS = ["sail"]


def iter_columns(rows, prefix=""):
    for name in rows.dtype.names:
        column = rows[name]
        yield from (
            iter_columns(column, f"{prefix}{name}.") if column.dtype.names else [(prefix + name, column)]
        )


def copy_state(battle):
    engine = battle._engine
    arrays = engine.world, engine.ships, engine.guns, engine.static_data.gun_stats, engine.blackboards
    return [copy_structs(rows) for rows in arrays]


def run_single_captain(arrays, ship_index):
    """Run one update of only the captain of `ship_index`, forcing it to rebuild its models and replan."""
    *state, blackboards = arrays
    blackboards["next_update_step"] = 1 << 40
    blackboards["initialized"], blackboards["handover_step"] = True, state[1]["handover_step"]
    blackboards["next_update_step"][ship_index] = blackboards["replan_step"][ship_index] = blackboards[
        "model"
    ]["length_m"][ship_index] = 0
    update_captains(
        State(*state, allocate_structs(Ball, 0), allocate_structs(TargetCandidate, 0)),
        CaptainArrays(blackboards, allocate_structs(PlannerScratch, 1)),
    )


@pytest.fixture(scope="module", params=["engage-at-will", "line-astern", "heave-to"])
def sampled_states(request):
    """(state arrays, ship index) pairs from the approach, middle and end of a fleet action."""
    battle = create_squadron_battle("brig", enemy_count=4)
    battle.command(0, Signal(request.param))
    states = []
    for seconds in (40, 100, 200):
        battle.run(seconds=seconds)
        npc_indices = [ship.index for ship in battle.snapshot().ships if ship.commander == "npc"]
        states += [(copy_state(battle), index) for index in npc_indices[::3]]
    return states


def test_captain_writes_only_its_own_blackboard(sampled_states):
    for before, index in sampled_states:
        after = [copy_structs(rows) for rows in before]
        run_single_captain(after, index)
        assert [rows.tobytes() for rows in after[:4]] == [rows.tobytes() for rows in before[:4]]
        assert after[4]["plan_step"][index] == after[0]["step"][0]
        others = np.arange(len(after[4])) != index
        assert (after[4]["rng_state"] == before[4]["rng_state"])[others].all()


def test_captain_reads_only_visible_fields_of_other_ships(sampled_states):
    for state, index in sampled_states:
        original, scrambled = ([copy_structs(rows) for rows in state] for _ in range(2))
        world, ships, *_, blackboards = scrambled
        world["rng_state"], ships["breaking_offset"] = 0, np.nan
        others, flagship = (
            np.arange(len(ships)) != index,
            world["signals"]["flagship"][0, ships["side"][index]],
        )
        for name, column in iter_columns(ships):
            is_visible = name in VISIBLE_FIELDS or (name.startswith("stats.") and name not in HIDDEN_STATS)
            hidden = others & (ships["index"] != (flagship if name in FLAGSHIP_VISIBLE_FIELDS else index))
            if not is_visible:
                column[hidden] = (
                    np.nan if column.dtype.kind == "f" else -999 if column.dtype.kind == "i" else 9
                )
        for name, column in iter_columns(blackboards):
            if name != "stats.interval_m":
                column[others] = np.nan if column.dtype.kind == "f" else 999
        run_single_captain(original, index)
        run_single_captain(scrambled, index)
        assert scrambled[4][index].tobytes() == original[4][index].tobytes()


def test_grades_change_captain_stats_but_not_ship_stats():
    battles = [
        create_battle(make_npc_ship(grade=grade), make_npc_ship(side="cabal", x_m=900, heading_deg=270))
        for grade in GRADES
    ]
    assert len({battle.digest() for battle in battles}) == 1
    assert [get_ship(battle).grade for battle in battles] == list(GRADES)
    assert len({battle.explain(0, "replan_s").effective for battle in battles}) == len(GRADES)
    for battle in battles:
        battle.run(seconds=200)
    assert len({battle.digest() for battle in battles}) == len(GRADES)


@pytest.mark.parametrize(("better", "worse"), [("hard", "normal"), ("normal", "easy")])
def test_higher_grade_usually_wins(better, worse, sample):
    def does_better_win(seed):
        grades = (better, worse)[:: 1 - 2 * (seed % 2)]
        battle = Battle(
            Setup(
                [ShipSetup("frigate", side, grade=grade) for side, grade in zip(SIDES, grades, strict=True)],
                seed,
            )
        )
        battle.run(until_decided=True)
        return get_ship(battle, grades.index(worse)).struck

    assert statistics.mean(map(does_better_win, range(sample(30, 200)))) >= sample(0.6, 0.7)


def test_modifier_affects_only_its_captain():
    never_man_guns = [Modifier("quarters_yd", multiply=0)]
    battle = create_battle(
        make_npc_ship(modifiers=never_man_guns), make_npc_ship(side="cabal", x_m=900, heading_deg=270)
    )
    battle.run(seconds=10)
    manned = [ship.port.manned or ship.starboard.manned for ship in battle.snapshot().ships]
    assert manned == [False, True]


def test_opening_heading_depends_on_seed():
    def measure_heading(seed):
        battle = Battle(
            Setup.from_link(f"navalsim://battle?crown=brig&cabal=brig&seed={seed}"), load_fixed_rules()
        )
        battle.run(seconds=150)
        return round(get_ship(battle).heading_deg)

    assert len({measure_heading(seed) for seed in range(8)}) > 2


def test_captain_taking_over_untrimmed_ship_trims_and_fires():
    battle = create_battle(make_ship(), make_target_ship(y_m=-900))
    battle.command(0, Brace("fore", 60))
    battle.command(0, SetSail("none"))
    battle.run(seconds=60)
    battle.command(0, SetCommander("npc"))
    assert any(
        snapshot.ships[0].auto_trim and snapshot.ships[0].tally.shots
        for snapshot in iter_snapshots(battle, 400)
    )


def test_captain_heaves_to_without_enemies():
    battle = create_battle(make_npc_ship())
    battle.run(seconds=300)
    assert get_ship(battle).canvas == 0
    assert abs(get_ship(battle).speed_kn) < 2


def test_captain_of_frozen_ship_fires_and_leaves_sails_unchanged():
    battle = create_battle(make_npc_ship(frozen=True), make_target_ship(y_m=-150))
    battle.run(seconds=90)
    assert get_ship(battle).tally.hull_hits > 0
    assert (get_ship(battle).sail, get_ship(battle).auto_trim) == ("topsails", True)
