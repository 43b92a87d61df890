"""Each test sets up one situation, and compares the collector's fields with the battle's own counts."""

from itertools import pairwise
from types import SimpleNamespace

import pytest
from attrs import evolve

from navalsim_core import Battle, GunOrder, Helm, Modifier, SetCommander, Setup, ShipSetup
from navalsim_tools.pace.execution.collector import MetricsCollector


def run_collector(battle, seconds, poll_s=10, on_snapshot=lambda snapshot: None):
    collector = MetricsCollector(battle, poll_s)
    while battle.time_s < seconds:
        battle.run(poll_s)
        collector.add_snapshot(battle.snapshot())
        on_snapshot(collector.snapshot)
    return collector


def make_frozen_ship(side, y_m, **options):
    options = {"commander": "player", "x_m": 0, "heading_deg": 90, "frozen": True, "sail": "none"} | options
    return ShipSetup("frigate", side, y_m=y_m, **options)


@pytest.mark.parametrize("poll_s", [7, 60])
def test_every_shot_of_long_match_is_counted_once(poll_s):
    harmless = [Modifier("swath_ft", multiply=0.05)]
    battle = Battle(
        Setup(
            [
                make_frozen_ship("crown", 250, modifiers=harmless),
                make_frozen_ship("cabal", 0, modifiers=harmless),
            ]
        )
    )
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    shot_times_s = set()
    collector = run_collector(
        battle,
        420,
        poll_s,
        lambda snapshot: shot_times_s.update(
            event.time_s for event in snapshot.events if event.kind == "shot"
        ),
    )
    fields, ship = collector.compute_fields(), collector.snapshot.ships[0]
    tally = ship.tally

    assert tally.shots > 2 * ship.starboard.guns
    assert fields["shots_by_range"] == [0, 0, 0, tally.misses + tally.hull_hits + tally.rig_hits, 0, 0, 0]
    assert sum(fields["hull_hits_by_range"]) == tally.hull_hits
    assert sum(fields["rig_hits_by_range"]) == tally.rig_hits
    assert fields["broadsides"] == {"crown": round(tally.shots / ship.starboard.guns, 2), "cabal": 0}
    assert fields["first_shot_s"] == min(shot_times_s)
    gaps_s = [later - earlier for earlier, later in pairwise([*sorted(shot_times_s), battle.time_s])]
    assert fields["longest_lull_s"] == pytest.approx(max(gaps_s))


@pytest.mark.parametrize(("heading_deg", "helm", "tacks"), [(15, -1, 1), (165, 1, 0)])
def test_bow_crossing_counts_as_tack_and_wear_does_not(heading_deg, helm, tacks):
    battle = Battle(
        Setup(
            [
                ShipSetup("cutter", "crown", heading_deg=heading_deg, speed_kn=9),
                make_frozen_ship("cabal", 9000),
            ]
        )
    )
    battle.command(0, SetCommander("player"))
    battle.command(0, Helm(helm))
    collector = run_collector(battle, 12, poll_s=2)
    assert collector.snapshot.ships[0].heading_deg > 180
    assert collector.compute_fields()["tacks"] == tacks


def test_frozen_ship_head_to_wind_accumulates_time_in_irons():
    ship = make_frozen_ship("crown", 0, commander="npc", heading_deg=0, sail="full")
    fields = run_collector(
        Battle(Setup([ship, make_frozen_ship("cabal", -3000)])), 2, poll_s=1
    ).compute_fields()
    assert fields["in_irons_s"] == fields["captained_s"] == 2
    assert fields["first_shot_s"] is fields["struck"] is None


@pytest.mark.parametrize(("side", "field"), [("crown", "ally_touches"), ("cabal", "enemy_touches")])
def test_collision_is_classified_as_ally_or_enemy_contact(side, field):
    rammer = ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=60, heading_deg=180)
    fields = run_collector(
        Battle(Setup([rammer, make_frozen_ship(side, 0), make_frozen_ship("cabal", 9000)])), 20
    ).compute_fields()
    assert {name for name in fields if name.endswith("touches") and fields[name]} == {
        field,
        "player_touches",
    }


@pytest.mark.parametrize(("heading_deg", "raked"), [(90, False), (170, True)])
def test_casualties_rakes_and_parallel_time_match_target_heading(heading_deg, raked):
    battle = Battle(
        Setup([make_frozen_ship("crown", 90), make_frozen_ship("cabal", 0, heading_deg=heading_deg)])
    )
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    collector = run_collector(battle, 300)
    fields, target = collector.compute_fields(), collector.snapshot.ships[1]
    assert fields["casualties"] == target.casualties > 0
    assert fields["raked_casualties"] == raked * target.casualties
    assert fields["parallel_s"] == pytest.approx((not raked) * (300 - fields["first_shot_s"]))
    assert fields["drives"] == {"crown": 1, "cabal": round(target.drive, 4)}
    assert fields["out_of_action_s"] is None


def test_helm_only_tack_counts_as_begun_and_made():
    battle = Battle(
        Setup([ShipSetup("cutter", "crown", heading_deg=60, sail="full"), make_frozen_ship("cabal", 9000)])
    )
    battle.command(0, SetCommander("player"))
    battle.command(0, Helm(-1))
    fields = run_collector(battle, 40).compute_fields()
    assert fields["tacks_begun"] == fields["tacks_made"] == 1


def test_bare_poles_time_counts_only_captains_after_first_shot():
    battle = Battle(Setup([make_frozen_ship("crown", 0), make_frozen_ship("cabal", 90)]))
    collector, start = MetricsCollector(battle, 1), battle.snapshot()
    for time_s, shots, canvas, commander in [
        (1, 0, 0, "npc"),
        (2, 1, 0.2, "npc"),
        (3, 1, 1, "npc"),
        (4, 1, 0, "player"),
    ]:
        ship = start.ships[0]
        ship = evolve(ship, tally=evolve(ship.tally, shots=shots), canvas=canvas, commander=commander)
        collector.add_snapshot(
            SimpleNamespace(
                time_s=time_s,
                ships=[ship, start.ships[1]],
                wind=start.wind,
                event_columns=start.event_columns,
                tracks=start.tracks,
            )
        )
    collector.snapshot = start
    fields = collector.compute_fields()
    assert (fields["bare_poles_s"], fields["captained_action_s"]) == (1, 2)
