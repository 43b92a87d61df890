"""Checks that rendering stays within the minimum limits of OpenGL 3.3, regardless of the local driver."""

import re
from types import SimpleNamespace
from unittest import mock

import moderngl
import pytest

from navalsim_core import Battle, Setup
from navalsim_view.camera.chase import create_chase_camera
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render import gl
from navalsim_view.render.quality import QUALITIES

pytestmark = pytest.mark.needs_gl

GL_LIMITS = {
    "samplers": 16,
    "texture units": 48,
    "attributes": 16,
    "varying components": 60,
    "uniform components": 1024,
    "uniform blocks": 12,
    "uniform block bytes": 16384,
    "draw buffers": 8,
}
"""The minimum values in the state tables of the OpenGL 3.3 core specification."""

DECLARATION = r"^(?:layout *\(.*?\) *)?(?:flat )?(?:{}) (\w+) ([^;(]+);"
COMPONENTS = {"float": 1, "int": 1, "vec2": 2, "vec3": 3, "vec4": 4, "mat3": 9, "mat4": 16}


def render_image(ctx, quality):
    link = "navalsim://battle?crown=cutter&cabal=cutter&rules=extended"  # which needs every program
    state = InterpolatedState.from_snapshot(Battle(Setup.from_link(link)).snapshot())
    return OffscreenRenderer(ctx, quality).render(
        state, create_chase_camera(state, 0, FreeLookOffset()), (160, 90), "hud"
    )


def count_output_components(ctx, source):
    """Return the component count of each `out` in `source`, including those in preprocessor branches."""
    defines = re.match(r"(#.*\n)+", source)[0] + "".join(re.findall(r"^const int .*\n", source, re.MULTILINE))

    def evaluate_length(expression):
        probe = (
            f"{defines}\nuniform float it[{expression}];\nvoid main() {{ gl_PointSize = it[gl_VertexID]; }}"
        )
        return ctx.program(vertex_shader=probe, varyings=["gl_PointSize"])["it"].array_length

    keyword = "out|VARYING" if "#define VARYING out" in source else "out"
    return [
        COMPONENTS[glsl_type] * (evaluate_length(size[1]) if (size := re.search(r"\[(.+)\]", name)) else 1)
        for glsl_type, names in re.findall(DECLARATION.format(keyword), source, re.MULTILINE)
        for name in names.split(",")
    ]


def measure_usage(ctx, program, vertex_shader, fragment_shader):
    """Return the usage of each limit by `program`. Uniforms count as whole vectors, over both stages."""
    attributes, uniforms, blocks = (
        [program[name] for name in program if isinstance(program[name], cls)]
        for cls in (moderngl.Attribute, moderngl.Uniform, moderngl.UniformBlock)
    )
    samplers = re.findall(r"uniform sampler\w+ (\w+)", vertex_shader + fragment_shader)
    units = [uniform.value for uniform in uniforms if uniform.name in samplers]
    assert len(set(units)) == len(units)
    return {
        "samplers": len(units),
        "texture units": max(units, default=0) + 1,
        "attributes": sum(attribute.array_length * attribute.rows_length for attribute in attributes),
        "varying components": sum(count_output_components(ctx, vertex_shader)),
        "uniform components": sum(uniform.array_length * max(uniform.dimension, 4) for uniform in uniforms),
        "uniform blocks": len(blocks),
        "uniform block bytes": max((block.size for block in blocks), default=0),
        "draw buffers": len(count_output_components(ctx, fragment_shader)),
    }


@pytest.fixture(scope="module", params=QUALITIES)
def baseline(request):
    """An image rendered in a default context, and the resource usage of each program that it linked."""
    quality, linked, link = QUALITIES[request.param], [], moderngl.Context.program

    def record_program(ctx, **sources):
        linked.append((link(ctx, **sources), sources))
        return linked[-1][0]

    with gl.create_context() as ctx:
        with mock.patch.object(moderngl.Context, "program", record_program):
            image = render_image(ctx, quality)
        usages = [measure_usage(ctx, program, **sources) for program, sources in linked]
    return SimpleNamespace(quality=quality, image=image, usages=usages)


def test_shaders_stay_within_minimum_limits(baseline):
    peak = {limit: max(usage[limit] for usage in baseline.usages) for limit in GL_LIMITS}
    assert all(peak.values())
    assert {limit: count for limit, count in peak.items() if count > GL_LIMITS[limit]} == {}


def test_frame_is_unchanged_with_16_texture_units(baseline):
    with gl.create_context() as ctx:
        ctx.default_texture_unit = 15
        assert render_image(ctx, baseline.quality) == baseline.image
