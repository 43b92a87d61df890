"""Tests that classes without guns or masts are drawn, also while they are hit, signal and strike."""

import numpy as np
import pytest
from attrs import evolve

from navalsim_core import Battle, Setup, ShipSetup, Signal, load_rules
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import Overlays, RangeRings
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render import gl
from navalsim_view.render.quality import Quality
from navalsim_view.render.renderer import Renderer
from navalsim_view.render.ship.model.model import Model
from navalsim_view.testing.pixels import SIZE, crop_around, render_difference
from navalsim_view.testing.posed_ships import FakeSnapshot, create_posed_state, create_solo_battle

pytestmark = pytest.mark.needs_gl

NO_GUNS = {"decks": {deck: {"guns": []} for deck in load_rules().data()["ships"]["brig"]["decks"]}}
VARIANTS = {"unarmed": NO_GUNS, "mastless": {"masts": 0}, "raft": NO_GUNS | {"masts": 0}}
RULES = load_rules(
    {"ships": {key: {"format": 1, "extend": "brig", **changes} for key, changes in VARIANTS.items()}}
)
CAMERA = Camera((70, 0, 12), (0, 0, 12))


@pytest.mark.parametrize("key", VARIANTS)
def test_hull_and_ensign_are_drawn_and_sails_only_on_masts(frame_renderer, key):
    battle = create_solo_battle(key, rules=RULES)
    difference = np.abs(render_difference(frame_renderer, battle, Battle(Setup(ships=[])), CAMERA))
    ensign = Model.from_class(RULES.classes[key]).flags[0]
    assert crop_around(difference, CAMERA, (4, 0, 1)).mean() > 10
    assert crop_around(difference, CAMERA, ensign.head - (0, 0, 1), radius=8).max() > 30
    assert crop_around(difference, CAMERA, (0, 0, 20), radius=20).any() == (key == "unarmed")


@pytest.mark.parametrize("key", VARIANTS)
def test_hull_hits_are_drawn_and_rig_hits_only_on_sails(frame_renderer, key):
    battle = create_solo_battle(key, rules=RULES)
    battle.run(seconds=60)
    intact, hull_hit, rig_hit = (
        frame_renderer(create_posed_state(battle, fore=(40, 1), main=(40, 1), **hits), CAMERA)
        for hits in ({}, {"hits": [(0, 5, 1.2)]}, {"rig_hits": [(0, 9, 15)]})
    )
    assert hull_hit != intact
    assert (rig_hit != intact) == (key == "unarmed")


@pytest.mark.parametrize("quality", ["low", "high"])
def test_signals_rings_and_striking_are_drawn_under_extended_rules(quality):
    options = {"commander": "player", "x_m": 0, "heading_deg": 0, "frozen": True}
    ships = [ShipSetup(key, "crown", y_m=45 * i - 45, **options) for i, key in enumerate(VARIANTS)][::-1]
    battle = Battle(Setup(ships=ships, ruleset="extended"), rules=RULES)
    battle.run(seconds=10)
    before = battle.snapshot()
    battle.command(before.squadron("crown").flagship, Signal("line-ahead"))
    battle.run(seconds=10)
    signalling = battle.snapshot()
    silent = FakeSnapshot(signalling, squadron=before.squadron)
    struck = FakeSnapshot(silent, ships=tuple(evolve(ship, struck_at_s=5.0) for ship in signalling.ships))
    overlays = Overlays(ship_index=0, target_index=1, rings=RangeRings(((30, 60), (30, 60)), 20, (0, 0)))
    images = set()
    with gl.create_context() as ctx:
        renderer, target = Renderer(ctx, Quality.from_name(quality)), ctx.simple_framebuffer(SIZE)
        for snapshot in (silent, signalling, struck):
            renderer.draw(
                target, InterpolatedState.from_snapshot(snapshot), Camera((130, 0, 25), (0, 0, 8)), overlays
            )
            images.add(target.read())
        assert ctx.error == "GL_NO_ERROR"
    assert len(images) == 3
