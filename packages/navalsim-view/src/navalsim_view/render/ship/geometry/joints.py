"""Joints of a model's moving parts, which `pose.glsl` animates."""

from enum import IntEnum

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from navalsim_view.interpolation.numeric import Floats

MAX_SWING = 1.45
"""The angle, in radians, at which the shrouds stop a gaff."""


class JointGroup(IntEnum):
    """A set of parts that rotate together."""

    FIXED = 0
    FORE_YARDS = 1
    MAIN_YARDS = 2
    BOOM = 3
    JIB = 4
    RUDDER = 5
    FORE_BOOM = 6
    """A foremast's gaff sail, which uses the jibs' sheet angle."""


PIECE_STRIDE = 8
"""The first component of a packed joint is `group + PIECE_STRIDE * piece`."""
HULL = 0
"""The piece index of the hull, which never falls."""


def get_piece_index(mast_index: int, *, topmast: bool) -> int:
    """Return the rigid piece index of the lower mast or `topmast` of `mast_index`. The hull is 0."""
    return 1 + 2 * mast_index + topmast


@frozen(eq=False)
class Joint:
    """Animation parameters of vertices. A `Floats | float` field is a scalar or per-vertex array."""

    group: JointGroup = JointGroup.FIXED
    pivot_m: Floats | float = 0.0
    """The y coordinate of the vertical rotation axis, which is on the centre line."""
    gain: Floats | float = 1.0
    """Multiplies the group's angle. For example, a gaff rotates farther than its boom."""
    stage: float = 0.0
    """The canvas level at which the sail starts to be set."""
    stow: Floats | float = 0.0
    """The displacement when the sail is furled."""
    piece: int = HULL
    """The rigid piece to fall with. `JIB` vertices instead stay in position and furl as it falls."""

    @property
    def packed(self) -> tuple[int, Floats | float, Floats | float, float]:
        """The components of the `joint` vertex attribute."""
        return self.group + PIECE_STRIDE * self.piece, self.pivot_m, self.gain, self.stage

    def write(self, vertices: NDArray[np.void], prefix: str = "") -> None:
        vertices[prefix + "stow"] = self.stow
        for column, value in enumerate(self.packed):
            vertices[prefix + "joint"][..., column] = value


FIXED = Joint()


def is_standing(ropes: NDArray[np.void]) -> NDArray[np.bool_]:
    """Return a mask of the `ropes` with both ends in the `FIXED` group."""
    return np.asarray(
        (ropes["joint"][:, 0] % PIECE_STRIDE == 0) & (ropes["far_joint"][:, 0] % PIECE_STRIDE == 0)
    )
