"""GPU buffers for instanced meshes, and texture arrays."""

from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from navalsim_view.render.gl import ResourceOwner
from navalsim_view.render.quality import Quality
from navalsim_view.render.ship.geometry.mesh import Mesh, Vertices

Rows = Vertices | NDArray[np.float32]
"""Instance data, as a structured array or a 2-D float array."""


class InstanceBuffer(ResourceOwner):
    """A GPU buffer of instance rows. Uploads are skipped by identity, so never mutate uploaded rows."""

    def __init__(self, ctx: moderngl.Context, dtype: np.dtype[np.void], *, per_draw: bool = False) -> None:
        super().__init__()
        self._buffer = self.own(ctx.buffer(reserve=dtype.itemsize, dynamic=True))
        self.rows: Rows | None = None
        self.layout = get_layout(self._buffer, dtype, "/r" if per_draw else "/i")

    def upload(self, rows: Rows) -> None:
        self.rows = rows
        self._buffer.orphan(rows.nbytes)
        self._buffer.write(rows.tobytes())


class InstancedMesh(ResourceOwner):
    """A mesh drawn once per instance row. Each field `x` feeds the attribute `in_x`.

    Each of `sources` is an instance dtype, or an `InstanceBuffer` shared with other meshes.
    """

    def __init__(
        self, ctx: moderngl.Context, mesh: Mesh, *sources: np.dtype[np.void] | InstanceBuffer
    ) -> None:
        super().__init__()
        self._ctx, self._triangle_count = ctx, len(mesh.triangles)
        # moderngl rejects an empty buffer, and a class without masts has empty meshes.
        vertices, self._triangles = (
            self.own(ctx.buffer(array.tobytes() or bytes(4))) for array in (mesh.vertices, mesh.triangles)
        )
        self._buffers = [
            source if isinstance(source, InstanceBuffer) else self.own(InstanceBuffer(ctx, source))
            for source in sources
        ]
        self._content = [get_layout(vertices, mesh.vertices.dtype, "")]
        self._content += [buffer.layout for buffer in self._buffers]
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}

    def draw(
        self, program: moderngl.Program, *instances: Rows, first: int = 0, end: int | None = None
    ) -> None:
        """Draw triangles `first` to `end` (exclusive), once per row of the last of `instances`."""
        count = (self._triangle_count if end is None else end) - first
        if not count or not len(instances[-1]):
            return
        if (array := self._arrays.get(program)) is None:
            array = self._ctx.vertex_array(program, self._content, self._triangles, skip_errors=True)
            self._arrays[program] = self.own(array)
        for buffer, rows in zip(self._buffers, instances, strict=True):
            if rows is not buffer.rows:
                buffer.upload(rows)
        array.render(vertices=3 * count, first=3 * first, instances=len(instances[-1]))


class InstanceSelection(NamedTuple):
    rows: Vertices
    row_indices: NDArray[np.intp]
    """The indices of `rows` in the full table."""
    ship_indices: NDArray[np.intp]


class AttachmentInstances:
    """The instance rows of all the guns, or all the flags, in a battle."""

    def __init__(self, by_ship: list[Vertices]) -> None:
        self._rows = np.concatenate(by_ship)
        self._ship_indices = np.repeat(np.arange(len(by_ship)), [len(rows) for rows in by_ship])
        self._cache: tuple[list[int], InstanceSelection] | None = None

    def select(self, ship_indices: list[int]) -> InstanceSelection:
        """Return the rows of `ship_indices`. The last result is cached, because it rarely changes."""
        if self._cache is None or self._cache[0] != ship_indices:
            indices = np.flatnonzero(np.isin(self._ship_indices, ship_indices))
            selection = InstanceSelection(self._rows[indices], indices, self._ship_indices[indices])
            self._cache = ship_indices, selection
        return self._cache[1]


def get_layout(buffer: moderngl.Buffer, dtype: np.dtype[np.void], usage: str) -> tuple[object, ...]:
    """Return the entry of a moderngl vertex array that feeds each field `x` of `dtype` to `in_x`."""
    names = dtype.names or ()
    formats = " ".join(f"{dtype[name].shape[0]}f" for name in names)
    return buffer, formats + usage, *(f"in_{name}" for name in names)


def create_texture_array(
    ctx: moderngl.Context, size: int, layer_count: int, rgba: bytes, quality: Quality
) -> moderngl.TextureArray:
    """Create a square RGBA texture array with mipmaps. Anisotropic filtering is off: it stalls llvmpipe."""
    texture = ctx.texture_array((size, size, layer_count), 4, rgba)
    texture.build_mipmaps(max_level=5)
    texture.repeat_x = texture.repeat_y = False
    if quality.detail == 0:
        texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
    return texture
