import itertools
import math

import numpy as np
import pytest

from navalsim_core import STEP_S, GunOrder, Helm, Modifier, load_rules
from navalsim_core.testing.battles import CLASSES, create_battle, get_events, get_ship, make_ship, run_until
from navalsim_core.units import KNOT_MS

parametrize_classes = pytest.mark.parametrize("ship_class", CLASSES)

MAX_OVERLAP_M = 0.5
KEEL_SAMPLES = np.linspace(-1, 1, 9)


def compute_overlap_m(a, b):
    """Return the maximum depth of hull `a` in hull `b`. Each is (particulars, complex position, complex bow).

    A hull is modelled as a capsule as wide as its beam, plus the corners of a stern two thirds as wide.
    """
    (hull, position, bow), (other, other_position, other_bow) = a, b

    def get_keel_distance(offsets):
        local = (position[..., None] + offsets * bow[..., None] - other_position[..., None]) / other_bow[
            ..., None
        ]
        half_keel_m = (other.length_m - other.beam_m) / 2
        return abs(local - local.real.clip(-half_keel_m, half_keel_m)).min()

    keel_gap_m = get_keel_distance(KEEL_SAMPLES * (hull.length_m - hull.beam_m) / 2) - hull.beam_m / 2
    quarter_gap_m = get_keel_distance(-hull.length_m / 2 + np.array([1j, -1j]) * hull.beam_m / 3)
    return other.beam_m / 2 - min(keel_gap_m, quarter_gap_m)


def assert_valid_tracks(particulars, x_m, y_m, heading_deg, interval_s, pairs):
    """Assert that `pairs` never overlap and speeds stay bounded. Track arrays are indexed [time, ship]."""
    positions, bows = x_m + 1j * y_m, np.exp(1j * np.radians(90 - heading_deg))
    hulls = list(zip(particulars, positions.T, bows.T, strict=True))
    assert max(compute_overlap_m(hulls[a], hulls[b]) for a, b in pairs) < MAX_OVERLAP_M
    max_speed_kn = max(hull.best_speed_kn for hull in particulars)
    assert abs(np.diff(positions, axis=0)).max() / interval_s / KNOT_MS < 1.2 * max_speed_kn
    assert np.degrees(abs(np.angle(bows[1:] / bows[:-1]))).max() / interval_s < 45


def create_ramming_ship(ship_class, bearing_deg, range_m, x_m=0):
    """Return a ship `range_m` from (`x_m`, 0) on `bearing_deg`, heading for that point at its best speed."""
    east, north = math.sin(math.radians(bearing_deg)), math.cos(math.radians(bearing_deg))
    best_kn = load_rules().classes[ship_class].best_speed_kn
    pose = {"x_m": x_m + range_m * east, "y_m": range_m * north, "heading_deg": (bearing_deg + 180) % 360}
    return make_ship(ship_class, sail="full", speed_kn=best_kn, **pose)


@parametrize_classes
@pytest.mark.parametrize("target", CLASSES)
def test_ramming_at_any_angle_causes_no_overlap_or_casualties(ship_class, target, sample):
    for first_deg in range(0, 15, sample(15, 3)):
        ships = []
        for pair_index, heading_deg in enumerate(range(first_deg, 360, 15)):
            rammed = make_ship(
                target, x_m=5000 * pair_index, heading_deg=heading_deg, speed_kn=0, sail="none"
            )
            ships += [create_ramming_ship(ship_class, 300, 70, x_m=5000 * pair_index), rammed]
        battle = create_battle(*ships)
        battle.run(seconds=60)
        snapshot = battle.snapshot()
        tracks, particulars = snapshot.tracks, [ship.particulars for ship in snapshot.ships]
        assert len({event.ship // 2 for event in get_events(battle, "contact")}) == len(ships) // 2
        pairs = [(index, index ^ 1) for index in range(len(ships))]
        assert_valid_tracks(particulars, tracks.x_m, tracks.y_m, tracks.heading_deg, 0.5, pairs)
        assert not any(ship.casualties for ship in snapshot.ships)


@pytest.mark.parametrize("classes", [CLASSES, ("cutter", "first-rate"), ("frigate",)], ids="-".join)
def test_sixteen_colliding_ships_never_overlap(classes):
    ring = zip(itertools.cycle(classes), np.arange(16) * 22.5, strict=False)
    battle = create_battle(
        *(create_ramming_ship(ship_class, bearing_deg, 85) for ship_class, bearing_deg in ring)
    )
    samples = []
    for _ in range(round(40 / STEP_S)):
        battle.step()
        samples.append([(ship.x_m, ship.y_m, ship.heading_deg) for ship in battle.snapshot().ships])
    assert len({index for event in get_events(battle, "contact") for index in (event.ship, event.other)}) > 12
    particulars = [ship.particulars for ship in battle.snapshot().ships]
    assert_valid_tracks(
        particulars, *np.moveaxis(samples, 2, 0), STEP_S, itertools.permutations(range(16), 2)
    )


def are_separated(snapshot):
    a, b = snapshot.ships[:2]
    return snapshot.ranges_m(0)[1] > a.length_m + b.length_m


@parametrize_classes
def test_ships_separate_after_exact_head_on_collision(ship_class):
    battle = create_battle(
        make_ship(ship_class, x_m=-60), make_ship(ship_class, "cabal", x_m=60, heading_deg=270)
    )
    run_until(battle, lambda snapshot: snapshot.events, interval_s=1)
    run_until(battle, are_separated, timeout_s=150, interval_s=1)


@parametrize_classes
@pytest.mark.parametrize("helm", [0, 1])
def test_ship_pushes_struck_ship_aside_and_separates(ship_class, helm):
    low_morale = [Modifier("breaking_loss", multiply=0.004)]
    obstacle = make_ship("first-rate", "cabal", sail="none", modifiers=low_morale)
    gunner = make_ship(x_m=150, y_m=-10, heading_deg=0, frozen=True)
    battle = create_battle(make_ship(ship_class, y_m=600, heading_deg=180), obstacle, gunner)
    battle.command(2, GunOrder("port", "fire-at-will"))
    run_until(battle, lambda snapshot: snapshot.ships[1].struck, interval_s=1)
    run_until(
        battle, lambda snapshot: any(event.kind == "contact" for event in snapshot.events), interval_s=1
    )
    battle.command(0, Helm(helm))
    run_until(battle, are_separated, timeout_s=180, interval_s=1)
    assert abs(get_ship(battle, 1).x_m) > 0.1


def test_head_on_collision_reverses_lighter_ship():
    battle = create_battle(make_ship("first-rate", x_m=-60), make_ship("cutter", x_m=60, heading_deg=270))
    run_until(battle, lambda snapshot: snapshot.events)
    assert get_ship(battle, 0).speed_kn > 5
    assert get_ship(battle, 1).speed_kn < 0


def test_collision_does_not_move_frozen_ship():
    battle = create_battle(make_ship("cutter", frozen=True), create_ramming_ship("first-rate", 0, 70))
    battle.run(seconds=60)
    assert get_events(battle, "contact")
    assert (get_ship(battle).x_m, get_ship(battle).y_m, get_ship(battle).heading_deg) == (0, 0, 90)


def test_ships_spawned_overlapping_separate_at_rest():
    battle = create_battle(*(make_ship(heading_deg=heading_deg, sail="none") for heading_deg in (90, 90, 0)))
    battle.run(seconds=2)
    snapshot = battle.snapshot()
    tracks, particulars = snapshot.tracks, [ship.particulars for ship in snapshot.ships]
    samples = (column[1:] for column in (tracks.x_m, tracks.y_m, tracks.heading_deg))
    assert_valid_tracks(particulars, *samples, 0.5, itertools.permutations(range(3), 2))
