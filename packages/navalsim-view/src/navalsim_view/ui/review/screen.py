"""The review screen, which fills in while a `ReviewTask` runs."""

from collections.abc import Callable
from functools import partial

import numpy as np

from navalsim_core import NavalsimError, Review, Scene, TurningPoint
from navalsim_view.session.autosave import describe_forces
from navalsim_view.session.playback import take_command
from navalsim_view.session.review_task import ReviewTask
from navalsim_view.ui.battle.replay import ReplayScreen
from navalsim_view.ui.battle.screen import BattleScreen
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, RIGHT, DrawList
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.review.graph import ProbabilityGraph, draw_badge, get_change_colour
from navalsim_view.ui.review.loss_table import create_loss_table
from navalsim_view.ui.review.track_plan import TrackPlan
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets import fleets, strings
from navalsim_view.ui.widgets.buttons import Button
from navalsim_view.ui.widgets.labels import Border, Label, Paragraph, ProgressBar, create_caption
from navalsim_view.ui.widgets.layout import Canvas, Children, Column, Padding, Row, Spacer, Widget
from navalsim_view.ui.widgets.panels import Panel
from navalsim_view.ui.widgets.scrolling import ScrollView

_SIDEBAR_WIDTH, _POINT_HEIGHT, _POINT_LIST_HEIGHT = 440, 56, 3 * 56


class ReviewScreen(Menu):
    name = "Review"

    def __init__(
        self, game: GameContext, parent: Screen, load_record: Callable[[], Scene], ship_index: int
    ) -> None:
        """Review the battle for the side of `ship_index`. `load_record` runs on a background thread."""
        super().__init__(game, parent)
        self.task = ReviewTask(load_record, ship_index)
        self._review: Review | None = None
        """The result on screen. It changes only in `advance`, so a click hits the layout that was drawn."""
        self._ship_index = ship_index
        self._selected_s = 0.0
        self._error = ""

    def get_frame_input(self) -> None:
        """Draw no 3D view, which leaves the processor to the rollouts."""

    def advance(self, real_s: float) -> None:
        try:
            self.task.poll()
        except NavalsimError as error:
            self._error = str(error)
        self._review = self.task.review

    def release_input(self) -> None:
        super().release_input()
        self.task.pause()

    def build_widgets(self, ui: DrawList) -> Widget:
        if not (review := self._review):
            colour = theme.ALARM if self._error else theme.SEPIA
            message = Paragraph(self._error or "Reading the battle…", colour=colour, align=CENTRE)
            footer = fleets.create_footer([Spacer(), self.create_back_button()])
            return Panel(Column([Spacer(), message, Spacer(), footer]), self.name)
        title = Label(describe_forces(review.snapshot, review.side), theme.HEADING)
        header = Row(
            [title, Label(_describe_result(review), theme.STRONG, align=RIGHT, width=300)], height=28
        )
        caption = f"Your chance of winning, as the {review.side}"
        chances: Children = [
            Row([create_caption(caption), self._create_readout(review)], height=18),
            12,
            ProbabilityGraph(review, self._selected_s, partial(self._select_time, review)),
            8,
            Border(Padding(create_caption("Turning points"), bottom=6)),
            self._create_point_list(review),
        ]
        sidebar: Children = [
            TrackPlan(review, self._selected_s),
            8,
            Column([create_loss_table(review)], height=_POINT_LIST_HEIGHT + 30),
        ]
        body = Row([Column(chances), Column(sidebar, width=_SIDEBAR_WIDTH)], gap=20)
        return Panel(Column([header, 8, body, 6, self._create_footer(review)]), self.name)

    def _create_readout(self, review: Review) -> Widget:
        if not len(review.time_s) > 1:
            return Spacer()
        probability = np.interp(self._selected_s, review.time_s, review.win_probability)
        text = f"{probability:.0%} at {strings.format_time(self._selected_s)}"
        return Label(text, theme.SMALL_STRONG, align=RIGHT)

    def _create_point_list(self, review: Review) -> Widget:
        rows = [self._create_point_row(index, point) for index, point in enumerate(review.turning_points)]
        if rows:
            return ScrollView(("points",), rows, gap=0, height=_POINT_LIST_HEIGHT)
        text = "No single moment changed your chance much." if self.task.complete else "Looking for them…"
        return Label(text, colour=theme.SEPIA, align=CENTRE, height=_POINT_LIST_HEIGHT)

    def _create_point_row(self, index: int, point: TurningPoint) -> Widget:
        colour = get_change_colour(point.change)
        badge = Canvas(lambda ui, rect: draw_badge(ui, *rect.centre, index + 1, colour), width=20)
        change = f"{'Up' if point.change > 0 else 'Down'} {abs(point.change):.0%}".removesuffix("%")
        times = f"{strings.format_time(point.time_s)} to {strings.format_time(point.until_s)}"
        summary = [Label(times, theme.SMALL_STRONG), Label(f"{change} points", theme.SMALL, colour)]
        text = Paragraph(point.text, theme.SMALL, line_height=16, max_lines=3)
        buttons = self._create_time_buttons(index, point.time_s, "Watch", "Take command from here")
        return Border(Row([badge, Column(summary, width=102), text, *buttons], gap=7, height=_POINT_HEIGHT))

    def _create_footer(self, review: Review) -> Widget:
        status: Widget = Paragraph(
            "Each point is the share of fights won from that moment on, with fresh luck and a normal captain "
            "in your place. Its bar is the margin of error. Click the graph to choose a time.",
            theme.SMALL,
            theme.SEPIA,
            line_height=16,
            max_lines=2,
        )
        if not self.task.complete:
            label = Label("Fighting on from each moment…", theme.SMALL, theme.SEPIA, width=220)
            status = Row([label, ProgressBar(review.progress)])
        time = strings.format_time(self._selected_s)
        buttons = self._create_time_buttons(
            "selected", self._selected_s, f"Watch from {time}", f"Take command from {time}"
        )
        return fleets.create_footer([status, 12, *buttons, self.create_back_button()])

    def _create_time_buttons(
        self, key: int | str, time_s: float, watch_label: str, command_label: str
    ) -> list[Button]:
        create_button = partial(Button, style=theme.SMALL_STRONG, padding=10, fit_label=True)
        can_command = self._find_ship_to_command(time_s) is not None
        return [
            create_button(("watch", key), watch_label, partial(self._watch, time_s)),
            create_button(
                ("command", key), command_label, partial(self._take_command, time_s), enabled=can_command
            ),
        ]

    def _select_time(self, review: Review, time_s: float) -> None:
        self._selected_s = min(max(time_s, 0), review.snapshot.time_s)

    def _find_ship_to_command(self, time_s: float) -> int | None:
        """Return the player's ship if it had not struck by `time_s`, or else an ally that had not."""
        assert self._review
        indices = [
            ship.index
            for ship in self._review.snapshot.ships
            if ship.side == self._review.side and (ship.struck_at_s is None or ship.struck_at_s > time_s)
        ]
        return self._ship_index if self._ship_index in indices else next(iter(indices), None)

    def _watch(self, time_s: float) -> None:
        assert self.task.playback
        ship_index = self._find_ship_to_command(time_s)
        self.game.show_screen(
            ReplayScreen(
                self.game, self.task.playback, self, time_s=time_s, ship_index=ship_index, review=self
            )
        )

    def _take_command(self, time_s: float) -> None:
        if self.task.playback and (ship_index := self._find_ship_to_command(time_s)) is not None:
            session = take_command(self.task.playback.seek(time_s), ship_index)
            self.game.show_screen(BattleScreen(self.game, session, ship_index, in_command=True))


def _describe_result(review: Review) -> str:
    fighting_sides = {ship.side for ship in review.snapshot.ships if ship.active}
    is_decided = fighting_sides != {ship.side for ship in review.snapshot.ships}
    result = "Undecided"
    if is_decided:
        result = "You won" if review.side in fighting_sides else "You lost" if fighting_sides else "Drawn"
    return f"{result} after {strings.format_time(review.snapshot.time_s)}"
