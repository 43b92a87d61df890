"""The sailor mesh, standing at the origin and facing +y. The vertex shader animates it."""

import numpy as np

from navalsim_view.render.ship.geometry.mesh import (
    Mesh,
    Vertices,
    create_vertex_dtype,
    mirror_vertices,
    normalize,
    stack_xyz,
)

BODY = create_vertex_dtype(position=3, normal=3, limb=4)
"""`limb`: 1 on an arm, 1 on a leg, 1 below the elbow or knee, and the material index."""

HEIGHT_M = 1.8

_TROUSERS, _JACKET, _SKIN, _HAT, _STEEL = range(5)

Ring = tuple[float, float, float, int]
"""Height, half-width and half-depth in metres, and the material index of the segment below."""

# The figure is wider than realistic, so that it is visible from the chase camera.
_LEG = [(0.0, 0.1, 0.12, _TROUSERS), (0.48, 0.095, 0.105, _TROUSERS), (0.98, 0.12, 0.14, _TROUSERS)]
_ARM = [
    (0.76, 0.035, 0.035, _SKIN),
    (0.92, 0.06, 0.06, _SKIN),
    (1.15, 0.068, 0.07, _JACKET),
    (1.43, 0.075, 0.085, _JACKET),
    (1.48, 0.0, 0.0, _JACKET),
]
_TRUNK = [
    (0.92, 0.235, 0.165, _JACKET),
    (1.44, 0.26, 0.16, _JACKET),
    (1.52, 0.06, 0.06, _JACKET),
    (1.58, 0.105, 0.115, _SKIN),
    (1.72, 0.105, 0.115, _SKIN),
    (1.725, 0.19, 0.19, _HAT),
    (1.74, 0.11, 0.11, _HAT),
    (HEIGHT_M, 0.1, 0.1, _HAT),
    (HEIGHT_M + 0.01, 0.0, 0.0, _HAT),
]
_CUTLASS = [(-0.1, 0.0, 0.0, _STEEL), (0.1, 0.035, 0.07, _STEEL), (0.8, 0.03, 0.045, _STEEL)]
_FAR_ARM = [(0.85, 0.06, 0.06, _JACKET), (1.46, 0.09, 0.09, _JACKET)]
_FAR_TRUNK = [
    (0.9, 0.26, 0.2, _JACKET),
    (1.46, 0.28, 0.18, _JACKET),
    (1.68, 0.12, 0.14, _SKIN),
    (HEIGHT_M, 0.0, 0.0, _HAT),
]


def build_sailor_mesh(*, fine: bool, armed: bool = False) -> Mesh:
    """Build the mesh. Unless `fine`, it has no elbows, knees or hat brim, for use at long range."""
    side_count = 5 if fine else 3
    leg = _build_limb(_LEG if fine else _LEG[::2], side_count, offset_m=0.115, joint_m=0.4, kind=(0, 1))
    arm = _build_limb(_ARM if fine else _FAR_ARM, side_count, offset_m=0.275, joint_m=1.1, kind=(1, 0))
    trunk = _build_limb(_TRUNK if fine else _FAR_TRUNK, side_count + 1, offset_m=0, joint_m=0, kind=(0, 0))
    cutlass = [_build_limb(_CUTLASS, 3, offset_m=0.275, joint_m=1.1, kind=(1, 0))] if armed else []
    left_leg, left_arm = (mirror_vertices(limb[:, ::-1], "position", "normal") for limb in (leg, arm))
    return Mesh.from_grids([trunk, leg, left_leg, arm, left_arm, *cutlass])


def _build_limb(
    rings: list[Ring], side_count: int, *, offset_m: float, joint_m: float, kind: tuple[int, int]
) -> Vertices:
    z, half_width, half_depth, material = np.array(rings).T[..., None]
    angles = np.linspace(0, 2 * np.pi, side_count + 1)
    grid = np.empty((len(rings), side_count + 1), BODY)
    grid["position"] = stack_xyz(offset_m + half_width * np.cos(angles), half_depth * np.sin(angles), z)
    grid["normal"] = normalize(stack_xyz(np.cos(angles), np.sin(angles), 0.2 + 0.8 * (z > 1.4)))
    grid["limb"][..., :2], grid["limb"][..., 2], grid["limb"][..., 3] = kind, z < joint_m, material
    return grid
