"""The screen that switches to another profile, or creates one."""

from navalsim_core import NavalsimError
from navalsim_room import LONGEST_NAME
from navalsim_view.storage.profile import Profile, list_profile_names
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import COMPACT_UI_SIZE, DrawList
from navalsim_view.ui.menu import BackdropMenu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets.buttons import Button
from navalsim_view.ui.widgets.inputs import TextField
from navalsim_view.ui.widgets.labels import Label, StatusMessage, create_caption
from navalsim_view.ui.widgets.layout import Column, Row, Widget
from navalsim_view.ui.widgets.panels import Panel
from navalsim_view.ui.widgets.scrolling import ListView

_NAME_FIELD = ("name",)
_DESCRIPTION = "Each profile keeps its own settings, lessons and battles."


class ProfilesScreen(BackdropMenu):
    name = "Profiles"
    min_size = COMPACT_UI_SIZE

    def __init__(self, game: GameContext, parent: Screen) -> None:
        super().__init__(game, parent, _NAME_FIELD)
        self._names = sorted({game.profile.name, *list_profile_names()}, key=str.casefold)
        self._new_name, self._message = "", StatusMessage(_DESCRIPTION)

    def build_widgets(self, ui: DrawList) -> Widget:
        names = self._names
        profiles = ListView(
            ("profile",),
            [Label(name, theme.STRONG) for name in names],
            names.index(self.game.profile.name) if self.game.profile.name in names else None,
            lambda index: self._switch_profile(names[index]),
        )
        field = TextField(_NAME_FIELD, self._new_name, self._set_new_name, LONGEST_NAME, self._create_profile)
        create = Button(("create",), "Create", self._create_profile, width=104)
        footer = Row([self._message.create_paragraph(max_lines=2), self.create_back_button()], gap=8)
        content = Column(
            [4, profiles, Row([create_caption("New", 36), field, create], gap=8), footer], gap=10
        )
        height = min(420, ui.bounds.height - 2 * theme.MARGIN)
        return Panel(content, self.name, dim_background=True, width=520, height=height)

    def _set_new_name(self, name: str) -> None:
        self._new_name, self._message = name, StatusMessage(_DESCRIPTION)

    def _create_profile(self) -> None:
        self._switch_profile(self._new_name)

    def _switch_profile(self, name: str) -> None:
        try:
            self.game.switch_profile(Profile(name))
        except NavalsimError:
            self._message = StatusMessage("Type a name first.", is_error=True)
