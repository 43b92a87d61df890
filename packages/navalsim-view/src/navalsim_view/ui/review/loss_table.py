"""The table of each ship's losses and hits."""

from collections.abc import Sequence

import numpy as np

from navalsim_core import Review, Ship
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT
from navalsim_view.ui.review.track_plan import get_side_colour
from navalsim_view.ui.widgets import strings
from navalsim_view.ui.widgets.labels import Border, Label
from navalsim_view.ui.widgets.layout import Column, Row, Widget
from navalsim_view.ui.widgets.scrolling import ScrollView

_COLUMN_WIDTHS = {"Men lost": 72, "Hits": 80, "Hits taken": 88, "Fate": 84}
_ROW_HEIGHT, _SCROLL_BAR_WIDTH = 22, 18


def create_loss_table(review: Review) -> Widget:
    ships, events = review.snapshot.ships, review.history.events
    is_hit = (events["kind"] == "hull-hit") | (events["kind"] == "rig-hit")
    hit_counts = np.bincount(events["other"][is_hit], minlength=len(ships)).tolist()
    rows = [
        _create_row(
            Label(strings.format_name(ship), theme.SMALL_STRONG, get_side_colour(ship, review.side)),
            _format_cells(ship, hit_counts[ship.index]),
            theme.SMALL,
            theme.INK,
        )
        for ship in sorted(ships, key=lambda ship: ship.side != review.side)
    ]
    header = _create_row(
        Label("Ship", theme.CAPTION, theme.SEPIA), [*_COLUMN_WIDTHS], theme.CAPTION, theme.SEPIA
    )
    return Column([Row([header, _SCROLL_BAR_WIDTH]), ScrollView(("losses",), rows, gap=0)])


def _format_cells(ship: Ship, hits_taken: int) -> list[str]:
    fate = "Dismasted" if ship.dismasted else ""
    if ship.struck_at_s is not None:
        fate = f"{'Taken' if ship.prize_of else 'Struck'} {strings.format_time(ship.struck_at_s)}"
    hit_count = ship.tally.hull_hits + ship.tally.rig_hits
    return [
        f"{ship.casualties} of {ship.complement}",
        f"{hit_count} of {ship.tally.shots}",
        str(hits_taken),
        fate,
    ]


def _create_row(name: Label, texts: Sequence[str], style: theme.TextStyle, colour: theme.Colour) -> Widget:
    cells = [
        Label(text, style, colour, RIGHT, width=width)
        for text, width in zip(texts, _COLUMN_WIDTHS.values(), strict=True)
    ]
    return Border(Row([name, *cells], height=_ROW_HEIGHT))
