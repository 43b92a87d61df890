import re

import moderngl
import numpy as np
import pytest

from navalsim_core import Battle, Setup
from navalsim_core.units import KNOT_MS
from navalsim_view.camera.camera import FAR_M, NEAR_M, Camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.interpolation.swell import MAX_WAVES
from navalsim_view.render import gl
from navalsim_view.render.frame_uniforms import FrameUniforms, _compute_sun_view
from navalsim_view.render.gl import read_shader_source
from navalsim_view.render.light import Light, compute_light, compute_overcast, get_sun_direction
from navalsim_view.testing.posed_ships import FakeSnapshot
from navalsim_view.testing.wind import create_wind

pytestmark = pytest.mark.needs_gl

CAMERA, SIZE, HOUR, WIND_KN, SHADOW_TEXELS = Camera((30, -140, 25), (5, 8, 12)), (320, 200), 17.0, 30, 512
SOURCE = read_shader_source("navalsim_view.render", "frame_uniforms.glsl", set())


def read_member(ctx, expression, count):
    """Return the `count` floats of `frame.<expression>` as a shader reads them."""
    glsl_type = {1: "float", 16: "mat4"}.get(count, f"vec{count}")
    probe = f"out {glsl_type} value; void main() {{ value = frame.{expression}; }}"
    source = f"#version 330 core\n#define MAX_WAVES {MAX_WAVES}\n{SOURCE}{probe}"
    program, output = ctx.program(vertex_shader=source, varyings=["value"]), ctx.buffer(reserve=4 * count)
    ctx.vertex_array(program, []).transform(output, moderngl.POINTS, vertices=1)
    return np.frombuffer(output.read(), "f4")


def compute_expected_members(state):
    sun, waves = get_sun_direction(HOUR), state.swell.pack_uniforms(state.time_s)
    sun_matrix, texel_m = _compute_sun_view(CAMERA, sun, SHADOW_TEXELS)
    light = compute_light(HOUR, compute_overcast(WIND_KN))
    colours_and_scalars = [part for row in light.reshape(-1, 4) for part in (row[:3], row[3])]
    del colours_and_scalars[-3], colours_and_scalars[-1]  # padding
    return {
        "view_projection": sun_matrix.T,
        "shadow_projection": (0.5 * (sun_matrix + sun_matrix[3])).T,
        "camera_position": CAMERA.position,
        "time_s": state.time_s,
        "sun": sun,
        "focal_pixels": CAMERA.get_focal_length_px(SIZE),
        **dict(zip(("camera_right", "camera_up", "camera_forward"), CAMERA.axes, strict=True)),
        "shadow_texel_m": texel_m,
        "near_m": NEAR_M,
        "far_m": FAR_M,
        "wind": -WIND_KN * KNOT_MS * np.array([0.5, 0.75**0.5]),
        "viewport": SIZE,
        "drift": state.drift_m,
        "wave_count": len(waves),
        **{f"light.{name}": value for name, value in zip(Light._fields, colours_and_scalars, strict=True)},
        "drift_history[1]": state.get_drift_m(np.array([8.0])),
        "drift_history[DRIFT_SAMPLE_COUNT - 1]": state.get_drift_m(np.array([64.0])),
        "swell[0]": waves[0],
        f"swell[{len(waves) - 1}]": waves[-1],
    }


def test_shader_reads_each_member_at_the_offset_where_it_is_written():
    battle = Battle(Setup.from_link("navalsim://battle?crown=cutter&cabal=cutter&seed=1"))
    battle.run(seconds=70)
    snapshot = FakeSnapshot(battle.snapshot(), hour=HOUR, wind=create_wind(30, WIND_KN, 4.0))
    state = InterpolatedState.from_snapshot(snapshot)
    expected = compute_expected_members(state)
    declared = re.findall(r"^    \w+ (\w+)", SOURCE.partition("} frame;")[0], re.MULTILINE)
    assert set(declared) == {name for key in expected for name in key.partition("[")[0].split(".")}

    with gl.create_context() as ctx:
        ctx.simple_framebuffer(SIZE).use()
        uniforms = FrameUniforms(ctx, SHADOW_TEXELS)
        uniforms.update(state, CAMERA, SIZE)
        uniforms.bind_sun_view()
        for expression, value in expected.items():
            actual = read_member(ctx, expression, np.size(value))
            assert actual == pytest.approx(np.ravel(value), rel=1e-5, abs=1e-9), expression
