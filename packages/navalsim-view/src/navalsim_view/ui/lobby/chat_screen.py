"""The chat box over a network battle, which keeps running."""

from navalsim_view.session.multiplayer.room_connection import RoomConnection
from navalsim_view.ui.battle.screen import BattleScreen
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.lobby import chat
from navalsim_view.ui.menu import BackdropMenu
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.widgets.layout import Canvas, Widget
from navalsim_view.ui.widgets.panels import PAD, Panel

_POPUP = "chat"
_SIZE = 520, 2 * PAD + 5 * chat.LINE_HEIGHT + 5 + chat.FIELD_HEIGHT


class ChatScreen(BackdropMenu):
    name = "Chat"
    parent: BattleScreen

    def __init__(self, game: GameContext, parent: BattleScreen, connection: RoomConnection) -> None:
        super().__init__(game, parent, chat.FIELD)
        self._connection = connection

    def build_widgets(self, ui: DrawList) -> Widget:
        self.parent.draw(ui, {_POPUP: _SIZE})
        ui.buttons.clear()
        frame = self.parent.hud_state.popups.rects[_POPUP]
        content = chat.create_chat_box(self._connection, self.go_back)
        panel = Panel(content, self.name, width=frame.width, height=frame.height)
        return Canvas(lambda ui, _: panel.draw(ui, frame))
