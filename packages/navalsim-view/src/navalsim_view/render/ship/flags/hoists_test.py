import numpy as np
import pytest
from attrs import evolve
from PIL import Image, ImageOps

from navalsim_core import EXTENDED_SIGNALS, Battle, Conditions, Setup, ShipSetup, Signal, load_rules
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.zoom_views import create_telescope_camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.flags import signal_flags
from navalsim_view.render.ship.flags.hoists import collect_signal_flags
from navalsim_view.testing.posed_ships import FakeSnapshot

FLAGS = list(signal_flags.DESIGNS)


def get_flags(battle):
    """Return, by ship index, (flag, hoist time) pairs from the top down."""
    flags = {}
    for index, (layer, _, at_s) in zip(*collect_signal_flags(battle.snapshot()), strict=True):
        flags.setdefault(index, []).insert(0, (FLAGS[layer], at_s))
    return flags


def create_battle(ship_class):
    """Create a battle with an enemy `ship_class` under full sail, 1,000 m east of the player."""
    options = {"commander": "player", "y_m": 0, "heading_deg": 30, "sail": "full", "frozen": True}
    ships = [
        ShipSetup("cutter", "crown", x_m=0, **options),
        ShipSetup(ship_class, "cabal", x_m=1000, **options),
    ]
    return Battle(Setup(ships=ships, ruleset="extended", conditions=Conditions(weather="steady")))


def render_signal(render, battle, camera, **wind):
    """Return an image of `battle`, and a mask of the pixels that signal flags cover."""
    snapshot = battle.snapshot()
    ships = tuple(evolve(ship, **wind) for ship in snapshot.ships)
    no_signal = {"squadron": lambda side: evolve(snapshot.squadron(side), signal=None)}
    image, baseline = (
        render(InterpolatedState.from_snapshot(FakeSnapshot(snapshot, ships=ships, **changes)), camera)
        for changes in ({}, no_signal)
    )
    return image, np.abs(np.subtract(image, baseline, dtype=int)).max(axis=-1) > 8


def recognize_signal(image, mask):
    """Return the signal whose flags, plain or mirrored, best match the `mask` region of `image`."""
    rows, columns = (np.flatnonzero(mask.sum(axis=axis) > 4) for axis in (1, 0))
    assert rows[0] > 0, "it is all in the picture"
    hoist = image.resize((12, 24), box=(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1))

    def compute_similarity(signal):
        flags = Image.fromarray(
            np.vstack([signal_flags.draw_flag(flag, 12) for flag in signal_flags.HOISTS[signal]])
        )
        faces = (face.convert("RGB") for face in (flags, ImageOps.mirror(flags)))
        return max(np.corrcoef(np.ravel(face), np.ravel(hoist))[0, 1] for face in faces)

    return max(EXTENDED_SIGNALS, key=compute_similarity)


def test_each_signal_has_unique_hoist():
    assert set(signal_flags.HOISTS) == set(EXTENDED_SIGNALS)
    assert len({flags[0] for flags in signal_flags.HOISTS.values()}) == len(EXTENDED_SIGNALS)
    assert len({signal_flags.draw_flag(flag, 12).tobytes() for flag in FLAGS}) == len(FLAGS)


def test_flagship_flies_signal_and_other_ships_fly_answers():
    battle = Battle(
        Setup(Setup.from_link("navalsim://battle?crown=frigate:player,brig,cutter&cabal=brig").ships[:3])
    )
    battle.run(seconds=2)
    assert get_flags(battle) == {}
    battle.command(0, Signal("engage-at-will"))
    answers = {}
    while len(answers) < 2:
        battle.step()
        squadron = battle.snapshot().squadron("crown")
        answers = {
            index: [("assent", pytest.approx(battle.time_s, abs=0.06))] for index in squadron.answered
        } | answers
        assert get_flags(battle) == {0: [("1", squadron.made_at_s), ("6", squadron.made_at_s)], **answers}
    battle.run(seconds=130)
    assert set(get_flags(battle)) == {0, 1, 2}, "answers fly on after the snapshot has forgotten their events"
    battle.command(0, Signal("heave-to"))
    battle.step()
    assert {index: [flag for flag, _ in flags] for index, flags in get_flags(battle).items()} == {
        0: ["4", "0"]
    }


@pytest.mark.needs_gl
def test_hoist_rises_and_streams_downwind(frame_renderer):
    battle, camera, heights = create_battle("frigate"), Camera((940, -104, 30), (1000, 0, 30), 35), []
    battle.command(1, Signal("line-ahead"))
    for _ in range(3):
        battle.run(seconds=1)
        heights.append(-np.median(np.nonzero(render_signal(frame_renderer, battle, camera, canvas=0)[1])[0]))
    assert heights[0] + 40 < heights[1] < heights[2] - 40
    to_port, to_starboard = (
        np.nonzero(render_signal(frame_renderer, battle, camera, apparent_wind_deg=deg, canvas=0)[1])[
            1
        ].mean()
        for deg in (90, -90)
    )
    assert to_port + 15 < to_starboard


@pytest.mark.needs_gl
@pytest.mark.parametrize("ship_class", load_rules().classes)
def test_signal_is_legible_by_telescope_at_1000_m_in_any_wind(frame_renderer, ship_class):
    battle = create_battle(ship_class)
    # The line of sight is 60 degrees off its bow, so two of these winds blow straight along it.
    winds = (60, 5), (-120, 25), (150, 0), (-30, 15), (66, 15), (-90, 10), (120, 20)
    for signal, (wind_deg, wind_kn) in zip(EXTENDED_SIGNALS, winds, strict=True):
        battle.command(1, Signal(signal))
        battle.run(seconds=4)
        camera = create_telescope_camera(InterpolatedState.from_snapshot(battle.snapshot()), 0, 1)
        assert (
            recognize_signal(
                *render_signal(
                    frame_renderer, battle, camera, apparent_wind_deg=wind_deg, apparent_wind_kn=wind_kn
                )
            )
            == signal
        )
