"""The screen on which a ship's officers are selected. Their cards are generated from the rules."""

from functools import partial
from itertools import batched

from navalsim_core import MOST_OFFICERS, Officer, Rules, ShipSetup
from navalsim_view.session.builder import setup_edits
from navalsim_view.ui.builder.editor import SetupEditor
from navalsim_view.ui.builder.stat_labels import format_change, get_stat_label
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.widgets import fleets, indicators
from navalsim_view.ui.widgets.buttons import Button, CustomButton
from navalsim_view.ui.widgets.fleets import PANEL_WIDTH
from navalsim_view.ui.widgets.labels import (
    draw_divider,
)
from navalsim_view.ui.widgets.layout import Canvas, Column, Grid, Row, Spacer, Widget
from navalsim_view.ui.widgets.panels import Panel

_COLUMN_COUNT, _ROW_COUNT = 5, 2
_CARD_HEIGHT, _GAP, _FOOTER_HEIGHT = 184, 10, 116
_LINE_HEIGHT, _MAX_EFFECTS = 17, 6


class OfficersScreen(Menu):
    name = "Officers"

    def __init__(self, game: GameContext, editor: SetupEditor, ship_index: int) -> None:
        super().__init__(game, editor)
        self._editor, self._ship_index, self._page_index = editor, ship_index, 0
        self._rules = game.rules.under(editor.setup.ruleset)

    def build_widgets(self, ui: DrawList) -> Widget:
        ship = self._editor.setup.ships[self._ship_index]
        pages = list(batched(self._rules.officers.values(), _COLUMN_COUNT * _ROW_COUNT, strict=False))
        page_index = self._page_index % len(pages)
        cards = [self._create_card(officer, ship) for officer in pages[page_index]]
        grid = Grid(cards, _COLUMN_COUNT, _CARD_HEIGHT, _GAP, _GAP, height=_ROW_COUNT * (_CARD_HEIGHT + _GAP))
        next_page = Button(("more",), f"Page {page_index + 1} of {len(pages)}", self._show_next_page)
        buttons = [Spacer(), next_page if pages[1:] else None, self.create_back_button("Done")]
        footer = Row(
            [Canvas(self._draw_effects), Column(buttons, _GAP, width=104)], _GAP, height=_FOOTER_HEIGHT
        )
        content = Column([self._create_heading(ui, ship), 12, grid, footer])
        return Panel(content, self.name, dim_background=True, width=PANEL_WIDTH)

    def _create_heading(self, ui: DrawList, ship: ShipSetup) -> Widget:
        name = f"{self._rules.classes[ship.ship_class].label} {self._ship_index + 1}"
        free_slots, prompt = MOST_OFFICERS - len(ship.officers), "Press one to put it ashore."
        if free_slots:
            prompt = f"Choose up to {free_slots}{' more' * bool(ship.officers)}."
        summary = f"{len(ship.officers)} of {MOST_OFFICERS} aboard. {prompt}"
        return fleets.create_heading(
            ship.side, indicators.truncate_name(ui, name, theme.HEADING, 500), summary
        )

    def _create_card(self, officer: Officer, ship: ShipSetup) -> Widget:
        def toggle_officer() -> None:
            self._editor.set_setup(
                setup_edits.toggle_officer(self._editor.setup, self._ship_index, officer.key)
            )

        return CustomButton(
            ("officer", officer.key),
            partial(_draw_card, officer, ship, self._rules),
            toggle_officer,
            framed=False,
        )

    def _show_next_page(self) -> None:
        self._page_index, self.focus = self._page_index + 1, ("more",)

    def _draw_effects(self, ui: DrawList, rect: Rect) -> None:
        """Explain the modifiers of the hovered officer, or else of the focused one."""
        officers: dict[object, Officer] = {
            ("officer", key): value for key, value in self._rules.officers.items()
        }
        officer = officers.get(ui.get_hovered_button()) or officers.get(ui.focus)
        for row, modifier in enumerate(officer.modifiers[:_MAX_EFFECTS] if officer else ()):
            y = rect.y + 10 + (_LINE_HEIGHT + 2) * row
            label = get_stat_label(modifier.stat, self._rules)
            x = rect.x + ui.draw_text(rect.x, y, label.name, theme.SMALL_STRONG, theme.INK) + 8
            description = ui.truncate_text(label.description, theme.SMALL, rect.right - x)
            ui.draw_text(x, y, description, theme.SMALL, theme.SEPIA)


def _draw_card(officer: Officer, ship: ShipSetup, rules: Rules, ui: DrawList, rect: Rect) -> None:
    aboard, content = officer.key in ship.officers, rect.inset(10)
    enabled = aboard or len(ship.officers) < MOST_OFFICERS
    opacity = 1 if enabled else 0.5
    primary, secondary = theme.scale_alpha(theme.INK, opacity), theme.scale_alpha(theme.SEPIA, opacity)
    if aboard or (enabled and ui.get_hovered_button() == ("officer", officer.key)):
        ui.draw_rect(rect, theme.SELECTED if aboard else theme.TINT, theme.CORNER)
    ui.draw_rect(rect, primary if aboard else theme.DIVIDER, theme.CORNER, stroke=1 + aboard)
    title = ui.truncate_text(officer.name, theme.STRONG, content.width - 16)
    ui.draw_text(content.x, content.y + 8, title, theme.STRONG, primary)
    if aboard:
        ui.draw_polygon(content.right - 6, content.y + 8, indicators.CHECK_MARK, primary)
    for row, line in enumerate(ui.wrap_text(officer.charge, theme.SMALL, content.width)[:2]):
        ui.draw_text(content.x, content.y + 30 + 16 * row, line, theme.SMALL, secondary)
    draw_divider(ui, content.x, content.y + 61, content.width)

    effects = [
        (get_stat_label(modifier.stat, rules).name, format_change(modifier)) for modifier in officer.modifiers
    ]
    if len(effects) > _MAX_EFFECTS:
        effects[_MAX_EFFECTS - 1 :] = [(f"and {len(effects) - _MAX_EFFECTS + 1} more", "")]
    for row, (label, change) in enumerate(effects):
        y = content.y + 74 + _LINE_HEIGHT * row
        width = content.width - ui.draw_text(content.right, y, change, theme.SMALL_STRONG, primary, RIGHT) - 6
        ui.draw_text(content.x, y, ui.truncate_text(label, theme.SMALL, width), theme.SMALL, primary)
