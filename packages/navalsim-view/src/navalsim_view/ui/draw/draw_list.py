"""Collects the quads of the HUD and menus. It makes no OpenGL calls, so tests can inspect its output."""

import math
import string
from array import array
from bisect import bisect
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalsim_view.input.key_bindings import DEFAULT_BINDINGS, KeyBindings
from navalsim_view.input.keys import PUNCTUATION_KEYS
from navalsim_view.ui.draw.atlas import Atlas, AtlasFullError, Polygon
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.draw.theme import Colour, TextStyle

ButtonId = tuple[Hashable, ...]
"""A button's action and its arguments, such as `("remove", 3)`."""

Quads = NDArray[np.float32]

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
BOX, MASK, ARC = range(3)
QUAD_FLOATS = 14
"""Centre, half size, rotation, kind, four kind-specific parameters, and colour."""
_QUAD_BYTES = 4 * QUAD_FLOATS

MIN_UI_SIZE = (1120, 640)
"""In points. Every layout fits this size, and a smaller window scales the UI down."""
COMPACT_UI_SIZE = (640, 360)
"""The size that the simpler menus fit, which is a 1280×720 window at an interface scale of 200%."""
_MAX_UI_HEIGHT = 800
_CAP_HEIGHT = 0.67
_MAX_CHARS = 120
"""More than fits in any name field, so longer text is truncated without being measured."""

US_KEY_LABELS = string.ascii_uppercase + PUNCTUATION_KEYS


class Handlers(NamedTuple):
    """The input callbacks of a widget. Each `step` is positive for right or up."""

    on_press: Callable[[], object] | None = None
    on_drag: Callable[[float, float], object] | None = None
    """Receives the pointer's position, from the press until the release."""
    on_step: Callable[[int], object] | None = None
    """Receives left and right while the widget is focused. They then do not move the focus."""
    on_wheel: Callable[[int], object] | None = None
    is_editable: bool = False
    """If true, a click focuses the widget instead of calling `on_press`."""


class ScrollArea(NamedTuple):
    rect: Rect
    scroll: Callable[[int], bool]
    """Scrolls down by a number of items, and returns False if nothing moved."""


class DrawContext:
    """Accumulates quads. Units are points, x right and y down; angles are degrees clockwise from up."""

    def __init__(self, atlas: Atlas, key_labels: str, bindings: KeyBindings = DEFAULT_BINDINGS) -> None:
        self.atlas = atlas
        self.key_labels = key_labels
        """The labels on the player's keyboard of the keys that are `US_KEY_LABELS` in the US layout."""
        self.bindings = bindings
        self.dimmed_actions: frozenset[Hashable] = frozenset()
        """The actions whose key caps are drawn faintly, because the player has learned them."""
        self.texts: list[str] = []
        """Every string drawn, in order."""
        self._scale = atlas.scale
        self._floats: list[float] = []

    def draw_rect(
        self, rect: Rect, colour: Colour, corner: float = 0, stroke: float = 0, blur: float = 0
    ) -> None:
        """Draw `rect` snapped to whole pixels: outlined if `stroke` is nonzero, else filled."""
        scale = self._scale
        x, y, width, height = rect
        left, top = round(x * scale), round(y * scale)
        half_x = max(round((x + width) * scale) - left, 1) / 2
        half_y = max(round((y + height) * scale) - top, 1) / 2
        stroke_px = max(round(stroke * scale), 1) if stroke else 0
        self._floats += (left + half_x, top + half_y, half_x, half_y, 0, BOX)
        self._floats += (corner * scale, stroke_px, blur * scale, 0, *colour)

    def draw_line(self, x0: float, y0: float, x1: float, y1: float, colour: Colour, width: float = 1) -> None:
        half_scale = self._scale / 2
        length, angle = math.hypot(x1 - x0, y1 - y0), math.atan2(y1 - y0, x1 - x0)
        self._floats += (
            (x0 + x1) * half_scale,
            (y0 + y1) * half_scale,
            length * half_scale,
            width * half_scale,
            angle,
            BOX,
        )
        self._floats += (0, 0, 0, 0, *colour)

    def draw_arc(
        self, x: float, y: float, radius: float, colour: Colour, width: float = 0, spread_deg: float = 180
    ) -> None:
        """Draw a disc, or a ring of `width` inside `radius`, spanning `spread_deg` either side of up."""
        scale, spread = self._scale, math.radians(spread_deg)
        inner = (radius - width) * scale if width else -1
        self._floats += (x * scale, y * scale, radius * scale, radius * scale, 0, ARC)
        self._floats += (inner, math.sin(spread), math.cos(spread), spread_deg < 180, *colour)

    def draw_polygon(self, x: float, y: float, points: Polygon, colour: Colour, stroke: float = 0) -> None:
        """Draw the polygon `points` at (`x`, `y`). The atlas caches it, so `points` must be constant."""
        left, top, width, height, u, v = self.atlas.get_polygon(points, stroke)
        left, top = left + round(x * self._scale), top + round(y * self._scale)
        self._floats += (
            left + width / 2,
            top + height / 2,
            width / 2,
            height / 2,
            0,
            MASK,
            u,
            v,
            0,
            0,
            *colour,
        )

    def draw_text(
        self, x: float, y: float, text: str, style: TextStyle, colour: Colour, align: float = LEFT
    ) -> float:
        """Draw one line of `text` with its capitals centred on `y`, and return its width."""
        regions, length = self.atlas.layout_text(text, style)
        start = x * self._scale - length * align
        baseline = round((y + style.size * _CAP_HEIGHT / 2) * self._scale)
        for (left, top, width, height, u, v), offset in regions:
            centre = (round(start + offset) + left + width / 2, baseline + top + height / 2)
            self._floats += (*centre, width / 2, height / 2, 0, MASK, u, v, 0, 0, *colour)
        self.texts.append(text)
        return length / self._scale

    def measure_text(self, text: str, style: TextStyle) -> float:
        return self.atlas.layout_text(text, style)[1] / self._scale

    def truncate_text(self, text: str, style: TextStyle, width: float, suffix: str = "") -> str:
        """Return `text` plus `suffix`, truncating `text` with an ellipsis if needed to fit `width`."""

        def truncate_at(count: int) -> str:
            return f"{text[:count].rstrip()}…{suffix}"

        if len(text) <= _MAX_CHARS and self.measure_text(text + suffix, style) <= width:
            return text + suffix
        counts = range(1, min(len(text), _MAX_CHARS))
        return truncate_at(
            bisect(counts, width, key=lambda count: self.measure_text(truncate_at(count), style))
        )

    def wrap_text(self, text: str, style: TextStyle, width: float) -> list[str]:
        lines: list[str] = []
        for word in (self._truncate_word(word, style, width) for word in text.split()):
            if lines and self.measure_text(f"{lines[-1]} {word}", style) <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def _truncate_word(self, word: str, style: TextStyle, width: float) -> str:
        """Truncate `word` to `width`. A path loses its directories first, to keep the file name."""
        separator_index = max(word.rfind("/"), word.rfind("\\"))
        file_name = word[separator_index:]
        if (
            separator_index > 0
            and len(file_name) <= _MAX_CHARS
            and self.measure_text(f"…{file_name}", style) <= width
        ):
            return self.truncate_text(word[:separator_index], style, width, suffix=file_name)
        return self.truncate_text(word, style, width)

    def pop_quads(self) -> bytes:
        """Return and clear the accumulated quads, as 32-bit floats."""
        quads, self._floats = array("f", self._floats).tobytes(), []
        return quads


@lru_cache(maxsize=512)
def _build_group(
    atlas: Atlas,
    key_labels: str,
    bindings: KeyBindings,
    dimmed_actions: frozenset[Hashable],
    draw: Callable[..., object],
    args: tuple[Hashable, ...],
) -> tuple[bytes, list[str]]:
    """Return the quads and strings produced by `draw(ctx, *args)`."""
    ctx = DrawContext(atlas, key_labels, bindings)
    ctx.dimmed_actions = dimmed_actions
    draw(ctx, *args)
    return ctx.pop_quads(), ctx.texts


class DrawList(DrawContext):
    """The quads of one frame, and the rectangles and input callbacks of its widgets."""

    def __init__(
        self,
        atlas: Atlas,
        key_labels: str,
        bindings: KeyBindings,
        size: tuple[int, int],
        pointer: tuple[float, float] | None,
    ) -> None:
        super().__init__(atlas, key_labels, bindings)
        self.size = size
        self.bounds = Rect(0, 0, size[0] / atlas.scale, size[1] / atlas.scale)
        self.pointer = pointer and (pointer[0] / atlas.scale, pointer[1] / atlas.scale)
        self.buttons: dict[ButtonId, Rect] = {}
        self.handlers: dict[ButtonId, Handlers] = {}
        self.scroll_areas: dict[ButtonId, ScrollArea] = {}
        self.scroll_offsets: dict[ButtonId, int] = {}
        """The first visible item of each scroll area. A menu substitutes a dict that outlives the frame."""
        self.on_text: Callable[[str], object] | None = None
        """The callback of the active text field."""
        self.active_text = ""
        self.focus: ButtonId | None = None
        """The button with keyboard focus, which Enter activates."""
        self._groups: list[bytes] = []
        self._transforms: list[float] = []

    def draw_cached[*Args](
        self,
        x: float,
        y: float,
        draw: Callable[[DrawContext, *Args], object],
        *args: *Args,
        angle_deg: float = 0,
        opacity: float = 1,
    ) -> None:
        """Draw `draw(ctx, *args)` with its origin at (`x`, `y`), caching its quads by `args`."""
        if self._floats:
            self._flush()
        quads, texts = _build_group(
            self.atlas, self.key_labels, self.bindings, self.dimmed_actions, draw, args
        )
        self._groups.append(quads)
        self._transforms += (round(x * self._scale), round(y * self._scale), math.radians(angle_deg), opacity)
        self.texts += texts

    @contextmanager
    def fade(self, opacity: float) -> Iterator[None]:
        """Multiply the opacity of everything drawn in the block by `opacity`."""
        self._flush()
        start = len(self._transforms) + 3
        yield
        self._flush()
        self._transforms[start::4] = [opacity * value for value in self._transforms[start::4]]

    def add_button(self, button: ButtonId, rect: Rect, handlers: Handlers | None = None) -> bool:
        """Register `rect` as the hit area of `button`, and return True if the pointer is over it."""
        self.buttons[button] = rect
        if handlers:
            self.handlers[button] = handlers
        return self.pointer is not None and rect.contains(*self.pointer)

    def get_hovered_button(self) -> ButtonId | None:
        """Return the topmost button under the pointer, or None."""
        hovered = (
            button
            for button, rect in reversed(self.buttons.items())
            if rect.contains(*self.pointer or (-1, -1))
        )
        return next(hovered, None)

    def build_instances(self) -> Quads:
        """Return one row per quad: its own attributes, then its group's origin, rotation and opacity."""
        self._flush()
        quads = np.frombuffer(b"".join(self._groups), np.float32).reshape(-1, QUAD_FLOATS)
        transforms = np.frombuffer(array("f", self._transforms), np.float32).reshape(-1, 4)
        counts = [len(group) // _QUAD_BYTES for group in self._groups]
        return np.concatenate([quads, transforms.repeat(counts, axis=0)], axis=1)

    def _flush(self) -> None:
        """Move the quads drawn outside `draw_cached` into a group with the identity transform."""
        self._groups.append(self.pop_quads())
        self._transforms += (0, 0, 0, 1)


class UiContext:
    """Builds the draw lists of one window, reusing the atlas until `scale` changes."""

    def __init__(self, size: tuple[int, int] = (1280, 720)) -> None:
        self.size = size
        self.density = 1.0
        """The monitor's content scale: 2 on most HiDPI screens."""
        self.pointer: tuple[float, float] | None = None
        self.key_labels = US_KEY_LABELS
        self.bindings = DEFAULT_BINDINGS
        self.zoom = 1.0
        """The player's interface scale, as a multiple of the default scale."""
        self.min_size = MIN_UI_SIZE
        """The smallest size in points that the active screen fits. It limits `zoom`."""
        self._atlas = Atlas(self.scale)

    @property
    def scale(self) -> float:
        """Pixels per point, quantized to 1/32 so that resizing the window seldom rebuilds the atlas."""
        scale = min(self.zoom * self._default_scale, self._get_fitting_scale(self.min_size))
        return max(math.floor(scale * 32), 4) / 32

    def get_max_zoom(self, min_size: tuple[int, int]) -> float:
        """Return the largest `zoom` at which a layout of `min_size` points fits the window."""
        return self._get_fitting_scale(min_size) / self._default_scale

    @property
    def _default_scale(self) -> float:
        return min(max(self.density, self.size[1] / _MAX_UI_HEIGHT), self._get_fitting_scale(MIN_UI_SIZE))

    def _get_fitting_scale(self, min_size: tuple[int, int]) -> float:
        return min(self.size[0] / min_size[0], self.size[1] / min_size[1])

    def build_draw_list(self, draw: Callable[[DrawList], object]) -> DrawList:
        """Return a new `DrawList` filled by `draw`, retrying once with a new atlas if that is full."""
        if self._atlas.scale != self.scale:
            self._reset_atlas()
        try:
            draw(ui := DrawList(self._atlas, self.key_labels, self.bindings, self.size, self.pointer))
        except AtlasFullError:
            self._reset_atlas()
            draw(ui := DrawList(self._atlas, self.key_labels, self.bindings, self.size, self.pointer))
        return ui

    def _reset_atlas(self) -> None:
        self._atlas = Atlas(self.scale)
        _build_group.cache_clear()
