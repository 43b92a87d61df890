"""Headless contexts, shader loading, shared bindings, and ownership of OpenGL objects."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, Protocol, cast

import moderngl
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from navalsim_core import MAX_MASTS, NavalsimError
from navalsim_view.interpolation.swell import MAX_WAVES

FRAME_BINDING = 0
"""The binding point of the `Frame` uniform block."""

SCRATCH_UNIT = 0
"""The unit to which moderngl binds each texture that it creates or writes, so no binding there persists.
moderngl's default is the driver's last unit: 31 on most, and 15 on macOS.
"""

_SAMPLERS = (
    *("shadow_map", "sky_map", "cloud_map", "ripple_map", "noise_map", "billow_map", "wake_map"),
    *("reflection_map", "scene_map", "depth_map", "smoke_map", "smoke_depth_map", "track_map"),
    *(
        "ripple_foam_map",
        "gust_map",
        "tile_map",
        "livery_map",
        "hull_decal_map",
        "sail_detail_map",
        "sail_decal_map",
        "clearance_map",
        "signal_flag_map",
    ),
)
TEXTURE_UNITS = {"atlas": SCRATCH_UNIT} | {name: unit for unit, name in enumerate(_SAMPLERS, start=1)}
"""Texture units by sampler name. The HUD's atlas is bound immediately before its draw call."""

_LIMITS = {"MAX_MASTS": MAX_MASTS, "MAX_WAVES": MAX_WAVES}
"""Defined in every shader."""
_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)


def load_program(
    ctx: moderngl.Context, package: str, name: str, *, vertex: str | None = None, **defines: float | str
) -> moderngl.Program:
    """Compile and link `name`.frag.glsl with `vertex`.vert.glsl, or `name`.vert.glsl by default.

    Files are searched for in the `shaders` directory of `package`, then in the shared one. The `#version`
    line, `_LIMITS` and `defines` are prepended. `#include "x.glsl"` includes each file at most once.
    """
    defines |= _LIMITS
    values = (value if isinstance(value, str) else +value for value in defines.values())
    header = "#version 330 core\n" + "".join(map("#define {} {}\n".format, defines, values, strict=True))
    program = ctx.program(
        vertex_shader=header + read_shader_source(package, f"{vertex or name}.vert.glsl", set()),
        fragment_shader=header + read_shader_source(package, f"{name}.frag.glsl", set()),
    )
    if isinstance(block := program.get("Frame", None), moderngl.UniformBlock):
        block.binding = FRAME_BINDING
    for sampler, unit in TEXTURE_UNITS.items():
        if isinstance(uniform := program.get(sampler, None), moderngl.Uniform):
            uniform.value = unit
    return program


def read_shader_source(package: str, filename: str, included: set[str]) -> str:
    """Return `filename` with its includes expanded, or "" if it is already in `included`."""
    if filename in included:
        return ""
    included.add(filename)
    local, shared = (files(anchor) / "shaders" / filename for anchor in (package, __package__))
    text = (local if local.is_file() else shared).read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda match: read_shader_source(package, match[1], included), text)


def write_uniform(program: moderngl.Program, name: str, values: ArrayLike) -> None:
    """Write `values` as float32 to the uniform `name` of `program`."""
    cast("moderngl.Uniform", program[name]).write(np.asarray(values, "f4").tobytes())


class Releasable(Protocol):
    def release(self) -> None: ...


class ResourceOwner:
    """Owns OpenGL objects. `release` frees everything passed to `own`, in reverse order."""

    def __init__(self) -> None:
        self._owned: list[Releasable] = []

    def own[R: Releasable](self, resource: R) -> R:
        self._owned.append(resource)
        return resource

    def release(self) -> None:
        while self._owned:
            self._owned.pop().release()


@contextmanager
def create_context() -> Iterator[moderngl.Context]:
    """Yield a windowless OpenGL 3.3 context, and release it and all its objects on exit."""
    settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        ctx = moderngl.create_context(require=330, standalone=True, **settings)
    except Exception as error:  # moderngl raises nothing narrower
        raise NavalsimError(
            f"cannot draw without OpenGL 3.3 ({error}); on Debian or Ubuntu, "
            "install libegl1, libgl1 and libgl1-mesa-dri"
        ) from error
    try:
        yield ctx
    finally:
        ctx.release()


def read_image(target: moderngl.Framebuffer) -> Image.Image:
    """Return the contents of `target` as an RGB image."""
    return Image.frombytes("RGB", target.size, target.read(components=3), "raw", "RGB", 0, -1)
