"""The Multiplayer screen, which hosts a room or joins one by its invitation."""

from typing import ClassVar

from navalsim_core import NavalsimError
from navalsim_room import LONGEST_NAME, Invitation, checked_name
from navalsim_view.input.bindings import Action
from navalsim_view.session.multiplayer.room_connection import format_sentence
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import COMPACT_UI_SIZE, DrawList
from navalsim_view.ui.menu import BackdropMenu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets.buttons import BACK, Button, create_primary_button
from navalsim_view.ui.widgets.inputs import TextField
from navalsim_view.ui.widgets.labels import Border, Label, Paragraph, StatusMessage, create_caption
from navalsim_view.ui.widgets.layout import Children, Column, Padding, Row, Widget
from navalsim_view.ui.widgets.panels import Panel

NAME, HOST, INVITATION, PASTE, JOIN = ("name",), ("host",), ("invitation",), ("paste",), ("join",)

_MAX_INVITATION_LENGTH = 1000
_CAPTION_WIDTH, _BUTTON_WIDTH = 92, 104
_HOST_TEXT = "Open a room with your last set-up. In its lobby you can change the ships, and invite others."


class MultiplayerScreen(BackdropMenu):
    name = "Multiplayer"
    min_size = COMPACT_UI_SIZE
    shortcuts: ClassVar = {Action.PASTE_LINK: PASTE}

    def __init__(self, game: GameContext, parent: Screen, error_message: str = "") -> None:
        super().__init__(game, parent, HOST)
        self._player_name, self._invitation = game.player_name, ""
        self._show_error(error_message)

    def build_widgets(self, ui: DrawList) -> Widget:
        name = TextField(NAME, self._player_name, self._set_player_name, LONGEST_NAME)
        host = create_primary_button(HOST, "Host", self._host_room, _BUTTON_WIDTH)
        field = TextField(
            INVITATION, self._invitation, self._set_invitation, _MAX_INVITATION_LENGTH, self._join_room
        )
        paste = Button(PASTE, "Paste", self._paste_invitation, width=66)
        join = create_primary_button(JOIN, "Join", self._join_room, _BUTTON_WIDTH)
        hint = Label("Paste the invitation that the host sent you.", theme.SMALL, theme.SEPIA)
        footer = [self._message.create_paragraph(3), Button(BACK, "Back", self.go_back, width=_BUTTON_WIDTH)]
        content: Children = [
            _create_section("Your name", Row([name, _BUTTON_WIDTH + 7])),
            _create_section(
                "New room", Row([Paragraph(_HOST_TEXT, theme.SMALL, line_height=17), host], gap=7)
            ),
            _create_section("Invitation", Row([field, paste, join], gap=7), hint),
            12,
            Row(footer, gap=14, height=42),
        ]
        return Panel(Column(content), self.name, dim_background=True, width=616)

    def paste_clipboard(self) -> None:
        if self.focus == NAME:
            super().paste_clipboard()
        else:
            self._paste_invitation()

    def _set_player_name(self, text: str) -> None:
        self._player_name, self._message = text, StatusMessage()

    def _set_invitation(self, text: str) -> None:
        self._invitation, self._message = text, StatusMessage()

    def _show_error(self, text: str) -> None:
        self._message = StatusMessage(text and format_sentence(text), is_error=True)

    def _paste_invitation(self) -> None:
        """Show only a valid invitation, since the clipboard may hold something private."""
        try:
            self._set_invitation(str(Invitation.read(self.game.window.clipboard)))
            self.focus = JOIN
        except NavalsimError as error:
            self._show_error(f"not pasted: {error}")

    def _host_room(self) -> None:
        try:
            self._apply_player_name()
            self.game.host_room(self.game.load_last_setup())
        except NavalsimError as error:
            self._show_error(str(error))

    def _join_room(self) -> None:
        try:
            self._apply_player_name()
            self.game.join_room(Invitation.read(self._invitation or self.game.window.clipboard))
        except NavalsimError as error:
            self._show_error(str(error))

    def _apply_player_name(self) -> None:
        if (name := checked_name(self._player_name)) != self.game.player_name:
            self.game.room_options.name = name


def _create_section(caption: str, row: Widget, hint: Widget | None = None) -> Widget:
    rows = [Row([create_caption(caption, _CAPTION_WIDTH), row]), hint and Row([_CAPTION_WIDTH, hint])]
    return Border(Padding(Column(rows, gap=5), top=12, bottom=13), theme.DIVIDER)
