"""The screen that edits the conditions. Its panel is low, so that the sea stays visible."""

import math
from functools import partial
from typing import Any

import numpy as np
from attrs import evolve

from navalsim_core import SIDES, Conditions, Snapshot
from navalsim_view.session.builder import setup_edits
from navalsim_view.ui.builder.conditions import format_value, resolve_conditions, step_condition
from navalsim_view.ui.builder.editor import SetupEditor
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.widgets.buttons import (
    Button,
    Stepper,
)
from navalsim_view.ui.widgets.labels import Border, Label, create_caption
from navalsim_view.ui.widgets.layout import Canvas, Column, Row, Spacer, Widget
from navalsim_view.ui.widgets.panels import BOTTOM_MARGIN, Panel

_ROW_HEIGHT = 34
_TITLES = {
    "wind_kn": "Wind",
    "wind_from_deg": "From",
    "weather": "Weather",
    "start": "Start",
    "range_yd": "Range",
    "hour": "Hour",
}
_DESCRIPTIONS = {
    "steady": "The wind never changes.",
    "shifting": "It gusts, and swings to and fro.",
    "rising": "It gusts, veers and grows, and the sea builds.",
    "abreast": "Two lines abreast meet across the wind.",
    "lines": "Two lines ahead meet across the wind.",
    "crown-windward": "Side by side. The Crown has the weather gage.",
    "cabal-windward": "Side by side. The Cabal has the weather gage.",
    "chase": "The Cabal runs, with the Crown astern. It may escape.",
}
_LIGHT_WIND_KN = 8
_HULL = ((0.0, -6.0), (2.2, -1.5), (1.8, 4.5), (-1.8, 4.5), (-2.2, -1.5))
_ARROW = ((-1.5, -9.0), (1.5, -9.0), (1.5, 0.0), (6.0, -2.0), (0.0, 10.0), (-6.0, -2.0), (-1.5, 0.0))


class ConditionsScreen(Menu):
    name = "Conditions"

    def __init__(self, game: GameContext, editor: SetupEditor) -> None:
        super().__init__(game, editor)
        self._editor = editor

    def build_widgets(self, ui: DrawList) -> Widget:
        setup, set_setup, frame = self._editor.setup, self._editor.set_setup, self.get_frame_input()
        snapshot, values = frame.state.snapshot if frame else None, resolve_conditions(setup, self.game.rules)
        rows = Column([self._create_row(name, values[name], snapshot) for name in _TITLES])
        start_map = Canvas(partial(_draw_start_map, snapshot), width=_ROW_HEIGHT * len(_TITLES))
        buttons = [
            Button(
                ("draw",),
                "Choose at random",
                lambda: set_setup(setup_edits.randomize_conditions(setup)),
                width=164,
            ),
            Button(
                ("usual",), "As usual", lambda: set_setup(evolve(setup, conditions=Conditions())), width=104
            ),
            Spacer(),
            self.create_back_button("Done"),
        ]
        content = Column([Row([rows, start_map], gap=24), Row(buttons, gap=7)], gap=12)
        return Panel(content, self.name, bottom_margin=BOTTOM_MARGIN, width=940)

    def _create_row(self, name: str, value: Any, snapshot: Snapshot | None) -> Widget:
        def on_step(step: int) -> None:
            self._editor.set_setup(step_condition(self._editor.setup, name, step, self.game.rules))

        label = Label(format_value(name, value), theme.STRONG, align=CENTRE)
        stepper = Stepper(("condition", name), label, on_step, width=204, height=28)
        description = Label(_describe_value(name, value, snapshot), theme.SMALL, theme.SEPIA)
        return Border(Row([create_caption(_TITLES[name], 76), stepper, 16, description]), height=_ROW_HEIGHT)


def _describe_value(name: str, value: Any, snapshot: Snapshot | None) -> str:
    match name:
        case "wind_kn" if snapshot and any(value > (ship.carry_kn or math.inf) for ship in snapshot.ships):
            return "Full sail would carry away a topmast."
        case "wind_kn":
            return "Ships are slow, and slow to turn." if value <= _LIGHT_WIND_KN else "At the start."
        case "wind_from_deg":
            return "The start turns with the wind."
        case "range_yd":
            return "By the start and the number of ships." if value is None else "Between the two sides."
        case "hour":
            return "It changes only the light."
    return _DESCRIPTIONS[value]


def _draw_start_map(snapshot: Snapshot | None, ui: DrawList, rect: Rect) -> None:
    """Draw the ships of `snapshot` in `rect`, north up and not to scale, with a ring around the player's."""
    (x, y), radius = rect.centre, rect.width / 2
    ui.draw_arc(x, y, radius, theme.TINT)
    ui.draw_arc(x, y, radius, theme.SEPIA, width=1)
    ui.draw_text(rect.x + 8, rect.y + 8, "N ↑", theme.KEY, theme.SEPIA)
    if snapshot is None:
        ui.draw_text(x, y, "Preparing the simulation", theme.SMALL, theme.SEPIA, CENTRE)
        return
    positions = np.array([complex(ship.x_m, -ship.y_m) for ship in snapshot.ships])
    centroids = [positions[[ship.side == side for ship in snapshot.ships]].mean() for side in SIDES]
    centre, direction = sum(centroids) / 2, (centroids[1] - centroids[0]) / abs(centroids[1] - centroids[0])
    scale = (radius - 32) / abs(positions - centre).max()
    ui.draw_cached(x, y, _draw_wind, radius - 12, angle_deg=snapshot.wind.from_deg)
    points = complex(x, y) + (positions - centre) * scale
    for ship, point in zip(snapshot.ships, points.tolist(), strict=True):
        if ship.commander == "player":
            ui.draw_arc(point.real, point.imag, 10, theme.SEPIA, width=1)
        ui.draw_cached(point.real, point.imag, _draw_ship, ship.side, angle_deg=ship.heading_deg)
    for side, sign in zip(SIDES, (-1, 1), strict=True):
        point = complex(x, y) + sign * 28 * direction
        ui.draw_text(point.real, point.imag, side.capitalize(), theme.KEY, theme.ENSIGNS[side][0], CENTRE)


def _draw_ship(ctx: DrawContext, side: str) -> None:
    ctx.draw_polygon(0, 0, _HULL, theme.ENSIGNS[side][0])


def _draw_wind(ctx: DrawContext, radius: float) -> None:
    for x in (-0.6 * radius, 0, 0.6 * radius):
        half_length = math.sqrt(radius**2 - x**2)
        ctx.draw_line(x, -half_length, x, half_length, theme.scale_alpha(theme.SEPIA, 0.18))
    ctx.draw_polygon(0, -radius, _ARROW, theme.SEPIA)
