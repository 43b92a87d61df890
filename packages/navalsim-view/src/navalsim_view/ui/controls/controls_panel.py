"""The controls panel, which is generated from the key bindings."""

from functools import partial

from navalsim_core import Features
from navalsim_view.input.bindings import EXTENDED, GROUPS, BindingGroup, BindingRow
from navalsim_view.input.gamepad_bindings import GAMEPAD_GESTURES, GAMEPAD_KEYS
from navalsim_view.input.key_bindings import Slot
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators
from navalsim_view.ui.widgets.buttons import BACK, Button, Callback, create_primary_button, ignore_input
from navalsim_view.ui.widgets.labels import Border, Label
from navalsim_view.ui.widgets.layout import TOP, Canvas, Column, Padding, Row, Widget
from navalsim_view.ui.widgets.panels import Panel

_RIGHT_GROUP_COUNT = 5
_TITLE_HEIGHT, _MAX_ROW_HEIGHT, _GAP = 24, 21, 6
_FIXED_HEIGHT = 104
_KEYS_WIDTH, _GAMEPAD_KEYS_WIDTH = 128, 186


def create_controls_panel(
    bounds: Rect,
    features: Features,
    on_back: Callback = ignore_input,
    on_settings: Callback = ignore_input,
    *,
    for_gamepad: bool = False,
) -> Widget:
    has_extended_keys = features.special_shot or features.boarding or features.staysails
    groups = [group for group in GROUPS if group is not EXTENDED or has_extended_keys]
    halves = groups[:-_RIGHT_GROUP_COUNT], groups[-_RIGHT_GROUP_COUNT:]
    sizes = [((_TITLE_HEIGHT + _GAP) * len(half), sum(len(group.rows) for group in half)) for half in halves]
    fitting_heights = ((bounds.height - _FIXED_HEIGHT - titles) / row_count for titles, row_count in sizes)
    row_height = min(_MAX_ROW_HEIGHT, *fitting_heights)
    columns = [Column([_create_group(group, row_height, for_gamepad) for group in half]) for half in halves]
    back = create_primary_button(BACK, "Back", on_back)
    settings = Button(("settings",), "Settings and keys", on_settings, width=160)
    header = Row([Label("Controls", theme.HEADING, offset_y=-1), settings, back], gap=8, height=30)
    content = Padding(Column([header, 20, Row(columns, gap=36, align=TOP)]), horizontal=6, top=6)
    return Panel(content, dim_background=True, width=1096 if for_gamepad else 980)


def _create_group(group: BindingGroup, row_height: float, for_gamepad: bool) -> Widget:
    draw_keys, keys_width = (
        (_draw_gamepad_keys, _GAMEPAD_KEYS_WIDTH) if for_gamepad else (_draw_keys, _KEYS_WIDTH)
    )
    title = Border(Label(group.title, theme.CAPTION, theme.ALARM, offset_y=-2), theme.DIVIDER, height=20)
    rows = [
        Row(
            [Canvas(partial(draw_keys, row), width=keys_width), Label(row.label, truncate=False)],
            height=row_height,
        )
        for row in group.rows
        if not for_gamepad or row.gesture in GAMEPAD_GESTURES or GAMEPAD_KEYS.keys() & row.keys.values()
    ]
    return Column([title, _TITLE_HEIGHT - 20, *rows, _GAP])


def _draw_gamepad_keys(row: BindingRow, ui: DrawList, rect: Rect) -> None:
    x, y = rect.x, rect.centre[1]
    ui.draw_text(x, y, GAMEPAD_GESTURES.get(row.gesture, ""), theme.SMALL_STRONG, theme.SEPIA)
    for action in dict.fromkeys(row.keys.values()):
        x = indicators.draw_key(ui, x, y, ui.bindings.get_key(action), theme.INK)


def _draw_keys(row: BindingRow, ui: DrawList, rect: Rect) -> None:
    x, y = rect.x, rect.centre[1]
    ui.draw_text(x, y, row.gesture, theme.SMALL_STRONG, theme.SEPIA)
    for slot in map(Slot._make, row.keys.items()):
        x = indicators.draw_key(ui, x, y, ui.bindings.get_slot_key(slot), theme.INK)
