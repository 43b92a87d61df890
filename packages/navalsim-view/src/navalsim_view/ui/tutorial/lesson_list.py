"""The screen that lists the lessons and marks the completed ones."""

import math
from functools import partial

from navalsim_core import NavalsimError
from navalsim_view.lessons import lesson
from navalsim_view.lessons.lesson import Lesson
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, COMPACT_UI_SIZE, DrawList
from navalsim_view.ui.menu import BackdropMenu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets.buttons import (
    BACK,
    BUTTON_HEIGHT,
    Button,
)
from navalsim_view.ui.widgets.labels import Paragraph
from navalsim_view.ui.widgets.layout import Column, Grid, Widget
from navalsim_view.ui.widgets.panels import PAD, Panel

_COLUMN_WIDTH, _MAX_ROWS, _GAP, _FIXED_HEIGHT = 340, 10, 8, 146


class LessonListScreen(BackdropMenu):
    name = "Lessons"
    min_size = COMPACT_UI_SIZE

    def __init__(self, game: GameContext, parent: Screen) -> None:
        self.lessons: list[Lesson] = []
        self._load_error = ""
        for path in lesson.list_lesson_files().values():
            try:
                self.lessons.append(lesson.load_lesson(path, game.rules))
            except NavalsimError as error:
                self._load_error = str(error)
        pending = (
            index for index, entry in enumerate(self.lessons) if entry.name not in game.completed_lessons
        )
        super().__init__(game, parent, next((("lesson", index) for index in pending), BACK))

    def build_widgets(self, ui: DrawList) -> Widget:
        lessons, error = self.lessons, self._load_error
        text = error or "Each takes a few minutes. Take them in order."
        note = Paragraph(text, theme.SMALL, theme.ALARM if error else theme.SEPIA, CENTRE, line_height=16)
        buttons = [self._create_button(index, entry) for index, entry in enumerate(lessons)]
        max_rows = min(_MAX_ROWS, int(ui.bounds.height - _FIXED_HEIGHT) // (BUTTON_HEIGHT + _GAP))
        column_count = max(math.ceil(len(lessons) / max_rows), 1)
        grid = Grid(buttons, column_count, BUTTON_HEIGHT, _GAP, _GAP, row_count=min(len(lessons), max_rows))
        width = min(_COLUMN_WIDTH * column_count + 2 * PAD, ui.bounds.width - 2 * PAD)
        content = Column([2, note, 12, grid, 22, self.create_back_button()])
        return Panel(content, self.name, dim_background=True, width=width)

    def _create_button(self, index: int, entry: Lesson) -> Button:
        label, completed = f"{index + 1}. {entry.title}", entry.name in self.game.completed_lessons
        start = partial(self.game.start_lessons, self.lessons[index:])
        return Button(("lesson", index), label, start, checked=completed, padding=30)
