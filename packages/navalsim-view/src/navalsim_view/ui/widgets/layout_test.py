import pytest

from navalsim_view.ui.draw.draw_list import UiContext
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets.labels import Label, Paragraph
from navalsim_view.ui.widgets.layout import TOP, Canvas, Column, Grid, Padding, Row, Stack


def create_box(**size):
    return Canvas(lambda ui, rect: ui.add_button((len(ui.buttons),), rect), **size)


def draw_widget(widget):
    return UiContext().build_draw_list(lambda ui: widget.draw(ui, Rect(0, 0, 100, 60)))


BOX, SMALL_BOX = create_box(), create_box(width=20, height=10)


@pytest.mark.parametrize(
    ("widget", "expected"),
    [
        (Row([SMALL_BOX, None, BOX, BOX], gap=5), [(0, 25, 20, 10), (25, 0, 35, 60), (65, 0, 35, 60)]),
        (Row([30, SMALL_BOX], align=TOP), [(30, 0, 20, 10)]),
        (Column([SMALL_BOX, 8, BOX]), [(40, 0, 20, 10), (0, 18, 100, 42)]),
        (Column([Row([SMALL_BOX] * 2, gap=4), BOX]), [(28, 0, 20, 10), (52, 0, 20, 10), (0, 10, 100, 50)]),
        (Grid([BOX] * 3, 2, 20, 10, 4), [(0, 0, 45, 20), (55, 0, 45, 20), (0, 24, 45, 20)]),
        (Grid([BOX] * 3, 2, 20, row_count=2), [(0, 0, 50, 20), (0, 20, 50, 20), (50, 0, 50, 20)]),
        (Padding(BOX, 5, 10, 20), [(5, 10, 90, 30)]),
        (Stack([create_box(width=500), SMALL_BOX]), [(0, 0, 100, 60), (40, 25, 20, 10)]),
    ],
)
def test_container_positions_children(widget, expected):
    assert list(draw_widget(widget).buttons.values()) == expected


def test_label_is_truncated_and_paragraph_is_wrapped():
    text = "Two lines abreast meet across the wind."
    assert draw_widget(Label(text)).texts[0].endswith("…")
    assert " ".join(draw_widget(Paragraph(text)).texts) == text
    assert draw_widget(Column([Paragraph(text, max_lines=2), BOX])).buttons[0,].y == 40
