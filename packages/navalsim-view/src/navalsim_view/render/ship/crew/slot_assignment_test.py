import numpy as np
import pytest
from attrs import evolve

from navalsim_core import GunOrder, SetSail, load_rules
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.crew.slot_assignment import assign_slots, compute_progress
from navalsim_view.render.ship.crew.slots import MEN_PER_FIGURE, CrewAnimation, CrewSlots
from navalsim_view.render.ship.model.model import Model
from navalsim_view.testing.pixels import create_loaded_duel, fire_broadside
from navalsim_view.testing.posed_ships import create_ship_file, create_solo_battle

PORT, STARBOARD, SAILS = range(3)


def create_slots(battle):
    model = Model.from_class(battle.snapshot().ships[0].particulars)
    return CrewSlots.from_model(model)


def assign_first_ship(slots, battle):
    """Return the first ship of `battle`, its slot assignment, and its figures' progress."""
    snapshot = battle.snapshot()
    assignment = assign_slots(slots, snapshot.ships[0])
    return (
        snapshot.ships[0],
        assignment,
        compute_progress(assignment, InterpolatedState.from_snapshot(snapshot), 0),
    )


def count_figures(assignment, animation):
    return (assignment.slots["stow"][:, 3] == animation).sum()


@pytest.mark.parametrize("ship_class", load_rules().classes)
def test_figure_count_per_station_matches_snapshot(ship_class):
    battle = create_solo_battle(ship_class)
    slots, counts = create_slots(battle), set()
    orders = [GunOrder("starboard", "load"), SetSail("full"), GunOrder("port", "load")]
    for order in [*orders, GunOrder("starboard", "stand-down"), SetSail("none")]:
        battle.command(0, order)
        for _ in range(20):
            battle.run(seconds=1.5)
            ship, assignment, progress = assign_first_ship(slots, battle)
            crews = (ship.port.crew, ship.starboard.crew, ship.sail_crew)
            fractions = [slots.exposed_fraction] * 2 + [1]
            for rows, crew, fraction in zip(assignment.stations, crews, fractions, strict=True):
                arrived = progress[rows, 0] == 1
                assert len(arrived) == round((crew.present + crew.coming) * fraction / MEN_PER_FIGURE)
                assert arrived.sum() == pytest.approx(crew.present * fraction / MEN_PER_FIGURE, abs=1.01)
                counts.add(int(arrived.sum()))
            assert count_figures(assignment, CrewAnimation.STAND) == round(
                ship.off_station * slots.exposed_fraction / MEN_PER_FIGURE
            )
            assert count_figures(assignment, CrewAnimation.STEER) > 0
    assert len(counts) > 8


def test_gunners_walk_from_idle_slots_to_guns():
    battle = create_solo_battle("brig")
    slots, positions = create_slots(battle), []
    idle = assign_first_ship(slots, battle)[1].slots["deck"][:, :3]
    battle.command(0, GunOrder("port", "load"))
    while not positions or battle.snapshot().ships[0].men_moving:
        battle.step()
        _, assignment, progress = assign_first_ship(slots, battle)
        if len(gunners := assignment.slots[assignment.stations[PORT]]):
            start, end = gunners["start"][:, :3], gunners["deck"][:, :3]
            positions.append(start + (end - start) * progress[: len(gunners), :1])
    assert all((position == idle).all(axis=1).any() for position in start)
    assert (positions[0][:, 0] > 0).mean() > 0.3
    assert (positions[-1][:, 0] < 0).all()
    strides_m = np.linalg.norm(np.diff(positions, axis=0), axis=-1)
    assert np.median(strides_m.max(axis=0)) < 0.2, "they are seen to walk"


def test_gunner_progress_matches_gun_load():
    battle = create_loaded_duel()
    slots = create_slots(battle)
    ship, assignment, progress = assign_first_ship(slots, battle)
    gunners = assignment.stations[STARBOARD]
    assert (progress[gunners, 1] == 1).all()
    for slot, index in zip(assignment.slots["deck"][gunners], assignment.guns, strict=True):
        assert ship.particulars.guns[index].battery == "starboard"
        assert slot[1] == pytest.approx(ship.particulars.guns[index].along_m, abs=0.8)
    fire_broadside(battle)
    _, assignment, progress = assign_first_ship(slots, battle)
    assert progress[gunners, 1] == pytest.approx(battle.snapshot().guns.load[assignment.guns])
    assert progress[gunners, 1].min() < 0.1


def test_topmen_stay_aloft_during_sail_change_and_descend_smoothly():
    battle = create_solo_battle("frigate")
    slots, climbs = create_slots(battle), [0]
    battle.command(0, SetSail("full"))
    while battle.snapshot().ships[0].canvas < 2:
        battle.step()
        ship, assignment, progress = assign_first_ship(slots, battle)
        climbs.append(progress[assignment.stations[SAILS], 1].max())
        assert climbs[-1] == 1 or not 1 < ship.canvas < 1.6
    assert climbs[-1] == 0
    assert np.abs(np.diff(climbs)).max() < 0.05


def test_figure_count_falls_with_casualties():
    battle = create_solo_battle("frigate")
    slots, ship = create_slots(battle), battle.snapshot().ships[0]
    counts = [
        len(
            assign_slots(
                slots, evolve(ship, casualties=casualties, off_station=ship.off_station - casualties)
            ).slots
        )
        for casualties in (0, 50, 150)
    ]
    assert counts[0] > counts[1] > counts[2]


@pytest.mark.parametrize("rig", ["square", "cutter"])
@pytest.mark.parametrize("decks", [{"upper": (6, 2)}, {"upper": (6, 20), "quarterdeck": (13, 2)}])
@pytest.mark.parametrize(("masts", "length_ft", "complement"), [(1, 20, 2000), (3, 400, 12)])
def test_extreme_class_has_finite_slots(rig, decks, masts, length_ft, complement):
    file = create_ship_file(rig=rig, decks=decks, masts=masts, length_ft=length_ft, complement=complement)
    battle = create_solo_battle("stranger", rules=load_rules({"ships": {"stranger": file}}))
    for battery in ("port", "starboard"):
        battle.command(0, GunOrder(battery, "load"))
    battle.run(seconds=3)
    _, assignment, progress = assign_first_ship(create_slots(battle), battle)
    assert len(progress)
    assert np.isfinite(assignment.slots.view("f4")).all()
    assert np.isfinite(progress).all()
