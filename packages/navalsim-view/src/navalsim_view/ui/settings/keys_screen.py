"""The screen that rebinds keys, and marks those that conflict."""

from functools import partial

from navalsim_view.input.bindings import GROUPS, Action, BindingRow
from navalsim_view.input.events import KeyDown
from navalsim_view.input.gamepad_bindings import is_gamepad_key
from navalsim_view.input.key_bindings import DEFAULT_BINDINGS, KeyBindings, Slot
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, COMPACT_UI_SIZE, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.menu import BackdropMenu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets import indicators
from navalsim_view.ui.widgets.buttons import BACK, Button, CustomButton
from navalsim_view.ui.widgets.labels import Border, Label, StatusMessage
from navalsim_view.ui.widgets.layout import Column, Row, Widget
from navalsim_view.ui.widgets.panels import Dialog, Panel
from navalsim_view.ui.widgets.scrolling import ScrollView

_MAX_WIDTH, _ROW_HEIGHT, _KEY_WIDTH = 720, 26, 70
_SLOTS = [Slot(*item) for group in GROUPS for item in group.keys.items()]


class KeysScreen(BackdropMenu):
    name = "Keys"
    min_size = COMPACT_UI_SIZE

    def __init__(self, game: GameContext, parent: Screen) -> None:
        super().__init__(game, parent, ("key", GROUPS[0].title, _SLOTS[0]))

    def build_widgets(self, ui: DrawList) -> Widget:
        rows: list[Widget] = []
        for group in GROUPS:
            title = Label(group.title, theme.CAPTION, theme.ALARM, offset_y=2)
            rows.append(Border(title, theme.DIVIDER, height=_ROW_HEIGHT))
            rows += [self._create_row(group.title, row) for row in group.rows if row.keys]
        can_reset = bool(ui.bindings.changes)
        reset = Button(
            ("reset",),
            "Reset all",
            partial(self.set_bindings, DEFAULT_BINDINGS),
            enabled=can_reset,
            width=104,
        )
        footer = Row(
            [self._describe_conflict(ui).create_paragraph(2), reset, self.create_back_button()], gap=8
        )
        width = min(_MAX_WIDTH, ui.bounds.width - 2 * theme.MARGIN)
        return Panel(Column([ScrollView(("keys",), rows, gap=4), 8, footer]), self.name, True, width=width)

    def set_bindings(self, bindings: KeyBindings) -> None:
        self.game.settings.keys = bindings.to_settings()

    def _create_row(self, group_title: str, row: BindingRow) -> Widget:
        buttons = [
            CustomButton(
                ("key", group_title, slot),
                partial(_draw_slot, slot),
                partial(self._prompt_for_key, slot),
                width=_KEY_WIDTH,
            )
            for slot in map(Slot._make, row.keys.items())
        ]
        return Row([Label(row.label), *buttons], gap=6, height=_ROW_HEIGHT)

    def _prompt_for_key(self, slot: Slot) -> None:
        self.game.show_screen(KeyPromptScreen(self.game, self, slot))

    def _describe_conflict(self, ui: DrawList) -> StatusMessage:
        """Return the focused key's conflict, or else the first one, or else an instruction."""
        for slot in sorted(_SLOTS, key=lambda slot: slot not in self.focus):
            if others := ui.bindings.find_conflicts(slot):
                label = indicators.get_key_label(ui, ui.bindings.get_slot_key(slot))
                names = " and ".join(map(_format_action, (slot.action, *others)))
                return StatusMessage(f"Conflict: {label} is bound to {names}.", is_error=True)
        return StatusMessage("Choose a key to change it.")


class KeyPromptScreen(BackdropMenu):
    """Binds the next key pressed. Any key can be bound, so its current key, a click or a gamepad cancels."""

    name = "Press a key"
    min_size = COMPACT_UI_SIZE
    parent: KeysScreen

    def __init__(self, game: GameContext, parent: KeysScreen, slot: Slot) -> None:
        super().__init__(game, parent)
        self._slot = slot

    def captures_key(self, key: str) -> bool:
        return True

    def on_key_down(self, event: KeyDown) -> None:
        if not is_gamepad_key(event.key):
            self.parent.set_bindings(self.game.bindings.rebind(self._slot, event.key))
        self.go_back()

    def build_widgets(self, ui: DrawList) -> Widget:
        label = indicators.get_key_label(ui, ui.bindings.get_slot_key(self._slot))
        text = f"Press the new key for {_format_action(self._slot.action)}, or {label} to keep it."
        return Dialog(self.name, text, [Button(BACK, "Cancel", self.go_back)], dim_background=True)


def _format_action(action: Action) -> str:
    return f"“{action.name.replace('_', ' ').capitalize()}”"


def _draw_slot(slot: Slot, ui: DrawList, rect: Rect) -> None:
    key, colour = ui.bindings.get_slot_key(slot), theme.INK
    if ui.bindings.find_conflicts(slot):
        colour = theme.PAPER
        ui.draw_rect(rect, theme.ALARM, theme.CORNER)
    elif key != slot.default_key:
        ui.draw_rect(rect, theme.SELECTED, theme.CORNER)
    Label(indicators.get_key_label(ui, key), theme.SMALL_STRONG, colour, CENTRE).draw(ui, rect)
