"""The screen that shows a progress bar while the simulation compiles or a record loads."""

from collections.abc import Callable

from navalsim_core import NavalsimError
from navalsim_view.session.background_task import BackgroundTask
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawList
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.widgets.labels import Label, ProgressBar
from navalsim_view.ui.widgets.layout import Column, Padding, Widget
from navalsim_view.ui.widgets.panels import Panel


class LoadingScreen[T](Menu):
    def __init__(
        self,
        game: GameContext,
        title: str,
        detail: str,
        task: BackgroundTask[T],
        on_done: Callable[[T], None],
        on_error: Callable[[NavalsimError], None] | None = None,
    ) -> None:
        super().__init__(game)
        self.name, self._detail, self._task, self._on_done = title, detail, task, on_done
        self._on_error, self._focus_lost = on_error, False

    def on_focus_lost(self) -> None:
        self._focus_lost = True

    def advance(self, real_s: float) -> None:
        if not self._task.future.done():
            return
        if self._on_error and isinstance(error := self._task.future.exception(), NavalsimError):
            self._on_error(error)
        else:
            self._on_done(self._task.future.result())
            if self._focus_lost:
                self.game.screen.on_focus_lost()

    def build_widgets(self, ui: DrawList) -> Widget:
        progress = self._task.progress
        title = Label(self.name, theme.HEADING, align=CENTRE, height=24)
        detail = Label(self._detail if progress else "", theme.SMALL, theme.SEPIA, CENTRE, height=24)
        content = Padding(Column([title, 16, ProgressBar(progress, height=5), 11, detail]), 6)
        return Column([0.64 * ui.bounds.height, Panel(content, width=440, height=140)])
