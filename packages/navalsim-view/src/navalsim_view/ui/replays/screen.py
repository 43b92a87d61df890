"""The Replays screen, which lists the saved battles, to watch, review, export, mark or delete."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from navalsim_core import NavalsimError
from navalsim_view.storage.battle_archive import MAX_UNMARKED_COUNT, SavedBattle
from navalsim_view.storage.recorder import export_record
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, RIGHT, DrawList
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets import fleets, strings
from navalsim_view.ui.widgets.buttons import BACK, Button
from navalsim_view.ui.widgets.labels import NO_MESSAGE, Label, Paragraph, StatusMessage
from navalsim_view.ui.widgets.layout import Column, Row, Spacer, Widget
from navalsim_view.ui.widgets.panels import Dialog, Panel
from navalsim_view.ui.widgets.scrolling import ListView

_LIST, _WATCH, _DELETE, _CANCEL = ("battles",), ("watch",), ("delete",), ("cancel",)
_WIDTH = 900


class ReplaysScreen(Menu):
    name = "Replays"

    def __init__(self, game: GameContext, parent: Screen) -> None:
        self._archive = game.autosaver.archive
        self._archive.refresh()
        super().__init__(game, parent, (*_LIST, 0) if self._archive.battles else BACK)
        self._selected_directory: Path | None = None
        self._is_confirming = False
        self._status = NO_MESSAGE

    def go_back(self) -> None:
        if self._is_confirming:
            self._is_confirming, self.focus = False, _DELETE
        else:
            super().go_back()

    def build_widgets(self, ui: DrawList) -> Widget:
        battles = self._archive.battles
        index = next(
            (row for row, saved in enumerate(battles) if saved.directory == self._selected_directory), 0
        )
        if not battles:
            text = "Every battle that you fight is kept here, to watch and review."
            content: Widget = Column([Spacer(), Paragraph(text, colour=theme.SEPIA, align=CENTRE), Spacer()])
        elif self._is_confirming:
            return self._create_delete_dialog(battles[index])
        else:
            content = ListView(
                _LIST, [*map(_create_row, battles)], index, lambda row: self._select(battles[row])
            )
        size_mb = sum(saved.size_bytes for saved in battles) / 1e6
        retention = (
            f"{strings.format_count(len(battles), 'battle')}, {size_mb:,.1f} MB. "
            f"The last {MAX_UNMARKED_COUNT} are kept, and every one that you mark."
        )
        note = self._status if self._status.text else StatusMessage(retention)
        buttons = self._create_buttons(battles[index]) if battles else []
        footer = fleets.create_footer([*buttons, Spacer(), self.create_back_button()])
        body = Column([6, content, Row([note.create_paragraph(2)], height=38), footer])
        return Panel(body, self.name, dim_background=True, width=_WIDTH)

    def _select(self, saved: SavedBattle) -> None:
        """Select `saved`, and move the focus to its buttons, which can be a long list away."""
        self._selected_directory, self._status, self.focus = saved.directory, NO_MESSAGE, _WATCH

    def _create_buttons(self, saved: SavedBattle) -> list[Button]:
        game, ship_index = self.game, saved.summary.ship_index
        load_record = partial(game.autosaver.load_record, saved)
        toggle_mark = partial(self._archive.set_marked, saved, marked=not saved.marked)
        create_button = partial(Button, width=112)
        return [
            create_button(_WATCH, "Watch", lambda: game.watch_record(load_record, self, ship_index)),
            create_button(("review",), "Review", lambda: game.open_review(load_record, self, ship_index)),
            create_button(("export",), "Export", lambda: self._export(saved)),
            create_button(
                ("mark",), "Unmark" if saved.marked else "Mark to keep", partial(self._apply, toggle_mark)
            ),
            create_button(_DELETE, "Delete", lambda: self._confirm_delete(saved)),
        ]

    def _confirm_delete(self, saved: SavedBattle) -> None:
        self._selected_directory, self._is_confirming, self.focus = saved.directory, True, _CANCEL

    def _create_delete_dialog(self, saved: SavedBattle) -> Widget:
        def delete_battle() -> None:
            self.game.autosaver.wait_until_saved()
            self._apply(partial(self._archive.delete, saved))
            self.go_back()

        text = f"{saved.summary.title}, of {_format_date(saved)}, will be gone for good."
        buttons = [Button(("confirm",), "Delete", delete_battle), Button(_CANCEL, "Keep it", self.go_back)]
        return Dialog("Delete this battle?", text, buttons, dim_background=True)

    def _export(self, saved: SavedBattle) -> None:
        def export_battle() -> None:
            self.game.autosaver.wait_until_saved()
            self._status = StatusMessage(f"Exported as {export_record(saved.record_path)}")

        self._apply(export_battle)

    def _apply(self, operation: Callable[[], None]) -> None:
        self._status = NO_MESSAGE
        try:
            operation()
        except NavalsimError as error:
            self._status = StatusMessage(str(error), is_error=True)


def _format_date(saved: SavedBattle) -> str:
    return f"{saved.saved_at.day} {saved.saved_at:%b %Y, %H:%M}"


def _create_row(saved: SavedBattle) -> Widget:
    summary = saved.summary
    details = (strings.RULESETS.get(summary.ruleset, ""), 72), (summary.result, 80)
    cells = [
        Label(_format_date(saved), theme.SMALL, theme.SEPIA, width=124),
        Label(summary.title, theme.STRONG),
        Label("Marked" * saved.marked, theme.CAPTION, theme.SEPIA, width=64),
        *(Label(text, theme.SMALL, width=width) for text, width in details),
        Label(strings.format_time(summary.duration_s), theme.SMALL, align=RIGHT, width=44),
    ]
    return Row(cells, gap=8)
