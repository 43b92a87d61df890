"""Intersects the standing rigging with sail vertices read back from the vertex shader."""

import itertools
from functools import partialmethod
from unittest import mock

import moderngl
import numpy as np
import pytest

from navalsim_core import Battle, Conditions, Setup, ShipSetup, load_rules
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render import gl
from navalsim_view.render.frame_uniforms import FrameUniforms
from navalsim_view.render.gl import TEXTURE_UNITS, load_program
from navalsim_view.render.ship.buffers import get_layout
from navalsim_view.render.ship.builders.sails import NEAR_CELLS
from navalsim_view.render.ship.geometry.joints import is_standing
from navalsim_view.render.ship.model.model import Model
from navalsim_view.render.ship.model.sail_clearance import UNLIMITED_M, build_clearance_table
from navalsim_view.render.ship.poses import pack_poses, pack_staysail_poses
from navalsim_view.testing.posed_ships import create_posed_state, create_solo_battle

pytestmark = pytest.mark.needs_gl

CLASSES = load_rules().under("extended").classes
CAMERA, SIZE = Camera((0, -150, 20), (0, 0, 20)), (100, 100)


@pytest.fixture(scope="module")
def sail_poser():
    """A function that yields the model-space sail vertex positions for each of some states."""
    with_feedback = partialmethod(moderngl.Context.program, varyings=["gl_Position"])
    with gl.create_context() as ctx:
        with mock.patch.object(moderngl.Context, "program", with_feedback):
            program = load_program(ctx, "navalsim_view.render.ship", "sail", DETAIL=0, FADED=0)
        uniforms = FrameUniforms(ctx, 1)
        ctx.simple_framebuffer(SIZE).use()

        def upload(rows, usage):
            return get_layout(ctx.buffer(rows.view("f4")), rows.dtype, usage)

        def pose_sails(vertices, table, states, staysails=False):
            ctx.texture(table.shape[1::-1], 4, table, dtype="f4").use(TEXTURE_UNITS["clearance_map"])
            cloth, output = upload(vertices, ""), ctx.buffer(reserve=16 * len(vertices))
            for state in states:
                uniforms.update(state, CAMERA, SIZE)
                uniforms.bind_camera_view()
                rows = (
                    pack_staysail_poses(pack_poses(state, [1.0]), [1.0])
                    if staysails
                    else pack_poses(state, [1.0])
                )
                array = ctx.vertex_array(program, [cloth, upload(rows, "/i")], skip_errors=True)
                array.transform(output, moderngl.POINTS, len(vertices))
                clip = np.frombuffer(output.read(), "f4").reshape(-1, 4)[:, [0, 1, 3]]
                to_clip = (CAMERA.get_view_projection(SIZE) @ state.matrices[0])[[0, 1, 3]]
                yield (clip - to_clip[:, 3]) @ np.linalg.inv(to_clip[:, :3]).T

        yield pose_sails


def get_standing_ropes(model):
    """Return the end points of the standing ropes of `model`, with shape (ropes, 2, 3)."""
    ropes = model.near.rope.vertices
    fixed = is_standing(ropes)
    return np.unique(np.stack([ropes["position"], ropes["far_position"]], axis=1)[fixed], axis=0)


def find_intersections(ropes, triangles):
    """Return the points at which the segments `ropes` intersect `triangles`."""
    low, high = triangles.min(axis=1), triangles.max(axis=1)
    near = ((ropes.max(axis=1) > low.min(axis=0)) & (ropes.min(axis=1) < high.max(axis=0))).all(axis=1)
    ropes = ropes[near]
    tops, bottoms = ropes.max(axis=1)[:, None], ropes.min(axis=1)[:, None]
    rope, triangle = np.nonzero(((tops > low) & (bottoms < high)).all(axis=-1))
    start, direction, corners = ropes[rope, 0], ropes[rope, 1] - ropes[rope, 0], triangles[triangle]
    axes = np.stack([-direction, corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]], axis=-1)
    weights = np.linalg.solve(axes + 1e-9 * np.eye(3), (start - corners[:, 0])[..., None])[..., 0]
    hit = (weights > 0).all(axis=1) & (weights[:, 0] < 1) & (weights[:, 1:].sum(axis=1) < 1)
    return (start + weights[:, :1] * direction)[hit]


def create_trim_states(battle, angle_count):
    """Return states that cover the yards' range at `angle_count` angles, with varied fill and wind."""
    ship = battle.snapshot().ships[0]
    combinations = itertools.product(np.linspace(-1, 1, angle_count), (1, 0, -1))
    return [
        create_posed_state(
            battle,
            fore=(fraction * ship.fore.limit_deg, fill),
            main=(fraction * ship.main.limit_deg, fill),
            canvas=1 if i % 4 == 0 else 2,
            apparent_wind_deg=47 * i % 360 - 180,
            time_s=0.37 * i,
        )
        for i, (fraction, fill) in enumerate(combinations)
    ]


def find_pierced_sails(pose_sails, model, table, states):
    sails, ropes, found = model.near.sail, get_standing_ropes(model), []
    stages = sails.vertices["joint"][:, 3].reshape(-1, (NEAR_CELLS + 1) ** 2)[:, 0]
    for state, points in zip(states, pose_sails(sails.vertices, table, states), strict=True):
        for index, triangles in enumerate(np.split(sails.triangles, len(stages))):
            if stages[index] < state.canvas[0] and len(hits := find_intersections(ropes, points[triangles])):
                found.append((index, *state.yards_deg[0].round(), state.pressure[0, 0], *hits[0].round(1)))
    return np.array(found).tolist()


@pytest.mark.parametrize("name", CLASSES)
def test_no_stay_or_shroud_passes_through_a_sail(sail_poser, name):
    battle = create_solo_battle(name, ruleset="extended")
    model = Model.from_class(battle.snapshot().ships[0].particulars)
    assert (
        find_pierced_sails(
            sail_poser,
            model,
            build_clearance_table(model.near.sail, model.near.rope),
            create_trim_states(battle, 27),
        )
        == []
    )


def test_ropes_intersect_sails_without_clearance_limits(sail_poser):
    battle = create_solo_battle("brig")
    model = Model.from_class(battle.snapshot().ships[0].particulars)
    unlimited = np.zeros_like(build_clearance_table(model.near.sail, model.near.rope)) + np.float32(
        [-UNLIMITED_M, UNLIMITED_M] * 2
    )
    assert len(find_pierced_sails(sail_poser, model, unlimited, create_trim_states(battle, 3))) > 10


def create_trimmed_state(name, off_wind_deg):
    """Return a state of class `name` under full sail, after its crew has trimmed the yards."""
    ship = ShipSetup(name, "crown", commander="player", heading_deg=off_wind_deg, sail="full", speed_kn=7)
    battle = Battle(Setup([ship], ruleset="extended", conditions=Conditions(weather="steady")))
    battle.run(seconds=20)
    return InterpolatedState.from_snapshot(battle.snapshot())


@pytest.mark.parametrize("name", CLASSES)
def test_trimmed_staysails_cross_no_other_sail_and_no_stay(sail_poser, name):
    model = Model.from_class(CLASSES[name])
    states = [create_trimmed_state(name, angle_deg) for angle_deg in (72, 90, 120, 150, 175, 280)]
    sails, staysails, rope = model.near.sail, model.near.staysail, model.near.rope
    canvas = list(sail_poser(sails.vertices, build_clearance_table(sails, rope), states))
    hoisted = sail_poser(staysails.vertices, build_clearance_table(staysails, rope), states, staysails=True)
    ropes = get_standing_ropes(model)
    for others, points in zip(canvas, hoisted, strict=True):
        grids = points.reshape(-1, 13, 13, 3)
        edges = np.stack([grids[:, :, :-1], grids[:, :, 1:]], axis=-2).reshape(-1, 2, 3)
        assert find_intersections(edges, others[sails.triangles]).tolist() == []
        assert find_intersections(ropes, points[staysails.triangles]).tolist() == []
