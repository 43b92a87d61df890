"""The settings screen. Each change takes effect at once, and the game saves it."""

from functools import partial

from navalsim_view.input.settings import MAX_VOLUME, QUALITY_NAMES, UI_SCALES_PERCENT
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import COMPACT_UI_SIZE, MIN_UI_SIZE, RIGHT, DrawList
from navalsim_view.ui.menu import BackdropMenu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.settings.keys_screen import KeysScreen
from navalsim_view.ui.widgets.buttons import Button, Tabs
from navalsim_view.ui.widgets.inputs import Slider
from navalsim_view.ui.widgets.labels import Label, Paragraph
from navalsim_view.ui.widgets.layout import Column, Row, Widget
from navalsim_view.ui.widgets.panels import Panel

_WIDTH, _LABEL_WIDTH, _ROW_HEIGHT = 600, 130, 30
_VOLUME_STEP = 5


class SettingsScreen(BackdropMenu):
    name = "Settings"
    min_size = COMPACT_UI_SIZE

    def __init__(self, game: GameContext, parent: Screen) -> None:
        super().__init__(game, parent)

    def build_widgets(self, ui: DrawList) -> Widget:
        settings = self.game.settings
        volume = 0 if settings.muted else settings.volume
        slider = Slider(("volume",), volume, range(0, MAX_VOLUME + 1, _VOLUME_STEP), self._set_volume)
        controls = {
            "Quality": self._create_tabs("quality", {name: name.title() for name in QUALITY_NAMES}),
            "Full screen": self._create_switch("full_screen"),
            "Interface scale": self._create_tabs("ui_scale_percent", {n: f"{n}%" for n in UI_SCALES_PERCENT}),
            "Volume": Row([slider, Label(f"{volume}%", align=RIGHT, width=48)]),
            "Camera shake": self._create_switch("shake"),
            "Hints": self._create_switch("hints"),
        }
        rows = [
            Row([Label(text, width=_LABEL_WIDTH), control], height=_ROW_HEIGHT)
            for text, control in controls.items()
        ]
        note = Paragraph(self._describe_scale_limit(), theme.SMALL, theme.SEPIA, line_height=15, max_lines=2)
        keys = Button(
            ("keys",), "Keys", lambda: self.game.show_screen(KeysScreen(self.game, self)), width=104
        )
        footer = Row([keys, note, self.create_back_button()], gap=8)
        return Panel(Column([2, *rows, 2, footer], gap=8), self.name, dim_background=True, width=_WIDTH)

    def _create_tabs[Value](self, name: str, labels: dict[Value, str]) -> Widget:
        settings = self.game.settings
        return Tabs((name,), labels, getattr(settings, name), partial(setattr, settings, name))

    def _create_switch(self, name: str) -> Widget:
        return self._create_tabs(name, {False: "Off", True: "On"})

    def _set_volume(self, volume: int) -> None:
        self.game.settings.volume, self.game.settings.muted = volume, False

    def _describe_scale_limit(self) -> str:
        max_percent = self.game.display.get_max_zoom(MIN_UI_SIZE) * 100
        if self.game.settings.ui_scale_percent <= max_percent:
            return ""
        return f"Battles and the wider screens stop at {max_percent:.0f}%, the most that fits this window."
