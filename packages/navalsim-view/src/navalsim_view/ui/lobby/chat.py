"""The chat widget of the lobby and the battle: the history, and the field for a new message."""

from collections.abc import Sequence
from functools import partial

from attrs import frozen

from navalsim_core import NavalsimError
from navalsim_room import MAX_CHAT_LENGTH, ChatMessage
from navalsim_view.input.bindings import Action
from navalsim_view.session.multiplayer.room_connection import RoomConnection, format_sentence
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.draw.user_text import wrap_user_text
from navalsim_view.ui.widgets import indicators
from navalsim_view.ui.widgets.buttons import Button, Callback, ignore_input
from navalsim_view.ui.widgets.inputs import TextField
from navalsim_view.ui.widgets.labels import Label
from navalsim_view.ui.widgets.layout import Canvas, Column, Row, Widget
from navalsim_view.ui.widgets.scrolling import ScrollView

FIELD, SEND = ("chat",), ("send",)
LINE_HEIGHT, FIELD_HEIGHT = 17, 28
_NAME_WIDTH, _SCROLL_BAR_WIDTH = 110, 18


@frozen
class ChatHistory(Widget):
    """Names have their own column, so that no message can imitate another player's."""

    messages: Sequence[ChatMessage]

    def draw(self, ui: DrawList, rect: Rect) -> None:
        text_width = rect.width - _NAME_WIDTH - _SCROLL_BAR_WIDTH
        lines = [
            Canvas(partial(_draw_line, "" if index else message.name, line), height=LINE_HEIGHT)
            for message in self.messages
            for index, line in enumerate(wrap_user_text(message.text, theme.SMALL, text_width))
        ]
        key_label = indicators.get_key_label(ui, ui.bindings.get_key(Action.CHAT))
        empty = Label(
            f"Press {key_label} to chat, in the lobby or the battle.",
            theme.SMALL,
            theme.SEPIA,
            height=LINE_HEIGHT,
        )
        ScrollView(("history",), lines or [empty], gap=0, follow_end=True).draw(ui, rect)


def create_chat_box(connection: RoomConnection, on_sent: Callback = ignore_input) -> Widget:
    """Return a widget that stretches to its cell. Submitting an empty field only calls `on_sent`."""

    def send_draft() -> None:
        try:
            if connection.chat_draft:
                connection.send_chat_draft()
            on_sent()
        except NavalsimError as error:
            connection.add_notice(format_sentence(str(error)))

    set_draft = partial(setattr, connection, "chat_draft")
    field = TextField(FIELD, connection.chat_draft, set_draft, MAX_CHAT_LENGTH, send_draft)
    entry = Row([field, Button(SEND, "Send", send_draft, width=66)], gap=7, height=FIELD_HEIGHT)
    return Column([ChatHistory(connection.client.chat), 5, entry])


def _draw_line(name: str, text: str, ui: DrawList, rect: Rect) -> None:
    name = ui.truncate_text(name, theme.SMALL_STRONG, _NAME_WIDTH - 8)
    ui.draw_text(rect.x, rect.centre[1], name, theme.SMALL_STRONG, theme.ALARM)
    ui.draw_text(rect.x + _NAME_WIDTH, rect.centre[1], text, theme.SMALL, theme.INK)
