"""The lobby panel: the invitation, the ships and their players, the conditions, the watchers and chat."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from attrs import Factory, evolve, frozen

from navalsim_core import SIDES, Ship, Snapshot
from navalsim_room import Lobby, Player
from navalsim_view.ui.builder.builder_panel import MAX_SHIPS_PER_SIDE
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import fleets, indicators, ship_icon, strings
from navalsim_view.ui.widgets.buttons import (
    BACK,
    Button,
    Callback,
    Switch,
    create_primary_button,
    ignore_input,
)
from navalsim_view.ui.widgets.fleets import FOOTER_HEIGHT, GAP, PANEL_WIDTH
from navalsim_view.ui.widgets.labels import (
    NO_MESSAGE,
    Border,
    Fill,
    Label,
    StatusMessage,
    create_caption,
)
from navalsim_view.ui.widgets.layout import TOP, Canvas, Column, Grid, Padding, Row, Spacer, Stack, Widget
from navalsim_view.ui.widgets.panels import BOTTOM_MARGIN, PAD, Panel

COPY, START, LEAVE, NETWORK, EDIT = ("copy",), ("start",), ("leave",), ("network",), ("edit",)

_INVITATION_HEIGHT, _HEADER_HEIGHT, _ROW_HEIGHT, _WATCHER_ROW_HEIGHT = 62, 38, 46, 28
_WATCHERS_PER_ROW = 8
_CONDITIONS_HEIGHT, _CHAT_HEIGHT, _MIN_CHAT_HEIGHT = 38, 114, 80
_TWO_LINE_HEIGHT = 29
"""The least row height at which a ship's officers fit below its name."""
_ICON_WIDTH, _CAPTION_WIDTH, _BUTTON_WIDTH = 104, 92, 66


@frozen
class LobbyViewModel:
    """The state of a room that the panel displays to the member `own_player`."""

    lobby: Lobby
    own_player: Player
    invitation: str
    access_hint: str
    """Text that explains who can use the invitation, and how."""
    owns_server: bool
    """Whether leaving closes the room."""
    has_record: bool
    conditions: str = ""
    officers: Sequence[str] = ()
    """The names of each ship's officers, by ship index."""
    is_open_to_network: bool | None = None
    """None if this member has no such switch."""

    @property
    def is_host(self) -> bool:
        return self.lobby.host == self.own_player.id

    def can_remove(self, player: Player) -> bool:
        return self.is_host and player.id != self.own_player.id


@frozen(kw_only=True)
class LobbyActions:
    toggle_seat: Callable[[int], object] = ignore_input
    remove_player: Callable[[int], object] = ignore_input
    copy_invitation: Callback = ignore_input
    toggle_network: Callback = ignore_input
    edit_setup: Callback = ignore_input
    start_battle: Callback = ignore_input
    return_to_battle: Callback = ignore_input
    save_record: Callback = ignore_input
    leave_room: Callback = ignore_input


@frozen
class LobbyPanel(Widget):
    model: LobbyViewModel
    snapshot: Snapshot
    actions: LobbyActions = LobbyActions()
    status: StatusMessage = NO_MESSAGE
    chat: Widget = Factory(Spacer)

    def draw(self, ui: DrawList, rect: Rect) -> None:
        ships_by_side = {side: [ship for ship in self.snapshot.ships if ship.side == side] for side in SIDES}
        max_ship_count = max(map(len, ships_by_side.values()))
        column_count = 1 if max_ship_count <= MAX_SHIPS_PER_SIDE else 2
        row_count = max(math.ceil(max_ship_count / column_count), 1)
        watchers = self._create_watchers()
        fixed_height = 2 * PAD + _INVITATION_HEIGHT + _HEADER_HEIGHT + (watchers.height or 0) + FOOTER_HEIGHT
        free_height = rect.height - fixed_height - _CONDITIONS_HEIGHT - 16
        chat_height = _CHAT_HEIGHT if free_height - _CHAT_HEIGHT >= 36 * row_count else _MIN_CHAT_HEIGHT
        row_height = min(_ROW_HEIGHT, (free_height - chat_height) // row_count)
        columns = []
        for side, ships in ships_by_side.items():
            player_count = sum(self.model.lobby.player_of(ship.index) is not None for ship in ships)
            heading = fleets.create_side_heading(
                side, strings.format_count(player_count, "player"), _HEADER_HEIGHT
            )
            rows = [self._create_ship_row(ui, ship, row_height, has_icon=column_count == 1) for ship in ships]
            columns.append(Column([heading, Grid(rows, column_count, row_height, 12, row_count=row_count)]))
        sections = (
            self._create_invitation(),
            fleets.create_side_columns(columns),
            self._create_conditions(),
            watchers,
            self._create_chat(chat_height),
            self._create_footer(),
        )
        title = f"Lobby  ·  {strings.RULESETS[self.snapshot.ruleset]} rules"
        Panel(Column(sections), title, bottom_margin=BOTTOM_MARGIN, width=PANEL_WIDTH).draw(ui, rect)

    def _create_invitation(self) -> Widget:
        field = Stack([Fill(theme.TINT), Padding(Label(self.model.invitation), 10)])
        copy = Button(
            COPY, "Copy invitation", self.actions.copy_invitation, background=theme.BRASS, width=136
        )
        cells: list[Widget | float] = [create_caption("Invitation", _CAPTION_WIDTH), field, GAP, copy]
        if (is_open := self.model.is_open_to_network) is not None:
            cells += [
                GAP,
                Switch(NETWORK, "Open to my network", is_open, self.actions.toggle_network, width=196),
            ]
        row = Row(cells, height=30)
        hint = Label(self.model.access_hint, theme.SMALL, theme.SEPIA, truncate=False)
        return Column([4, row, Row([_CAPTION_WIDTH, hint], height=26)], height=_INVITATION_HEIGHT)

    def _create_conditions(self) -> Widget:
        can_edit = self.model.is_host and not self.model.lobby.started
        edit = (
            Button(EDIT, "Change set-up", self.actions.edit_setup, width=136, height=28) if can_edit else None
        )
        row = Row([create_caption("Conditions", _CAPTION_WIDTH), Label(self.model.conditions), edit])
        return Border(row, height=_CONDITIONS_HEIGHT)

    def _create_chat(self, height: float) -> Widget:
        caption = evolve(create_caption("Chat", _CAPTION_WIDTH), height=17)
        content = Padding(Row([caption, self.chat], align=TOP, height=height - 13), top=5, bottom=8)
        return Border(content, top=True, height=height)

    def _create_ship_row(self, ui: DrawList, ship: Ship, height: float, has_icon: bool) -> Widget:
        model, player = self.model, self.model.lobby.player_of(ship.index)
        style, name_width = (theme.STRONG, 124) if has_icon else (theme.SMALL, 78)
        icon = Canvas(partial(self._draw_icon, ship), width=_ICON_WIDTH + 10) if has_icon else None
        name = Label(
            indicators.truncate_name(ui, strings.format_name(ship), style, name_width),
            style,
            width=name_width,
        )
        captain = f"{strings.format_label(ship.grade)} captain" if ship.commander != "none" else "Free"
        commander: Widget = Label("Struck" if ship.struck else captain, theme.SMALL, theme.SEPIA)
        if player:
            commander = Canvas(partial(_draw_player, model, player, style))
        button = Row(
            [self._create_seat_button(ship, player)], width=_BUTTON_WIDTH, height=min(26, height - 3)
        )
        highlight = Padding(Fill(theme.scale_alpha(theme.BRASS, 0.35), corner=0), bottom=1)
        details: Widget = Row([name, 6, commander])
        if officers := "".join(model.officers[ship.index : ship.index + 1]) * (height >= _TWO_LINE_HEIGHT):
            details = Column([evolve(details, height=15), Label(officers, theme.KEY, theme.SEPIA, height=14)])
        row = Row([4, icon, details, 6, button, 4], height=height)
        return Border(Stack([highlight if player == model.own_player else None, row]))

    def _draw_icon(self, ship: Ship, ui: DrawList, rect: Rect) -> None:
        max_length_m = max(other.particulars.length_m for other in self.snapshot.ships)
        points_per_m = _ICON_WIDTH / ship_icon.LENGTH_OVER_ALL / max_length_m
        ui.draw_cached(rect.x, rect.centre[1], ship_icon.draw_icon, ship.particulars, points_per_m)

    def _create_seat_button(self, ship: Ship, player: Player | None) -> Button | None:
        toggle_seat = partial(self.actions.toggle_seat, ship.index)
        if player == self.model.own_player:
            return Button(("seat", ship.index), "Give up", toggle_seat, theme.SMALL)
        if player:
            return self._create_remove_button(player, "Remove", theme.SMALL, _BUTTON_WIDTH)
        return None if ship.struck else Button(("seat", ship.index), "Take", toggle_seat, theme.SMALL_STRONG)

    def _create_remove_button(
        self, player: Player, label: str, style: theme.TextStyle, width: float
    ) -> Button | None:
        remove_player = partial(self.actions.remove_player, player.id)
        button = Button(("remove", player.id), label, remove_player, style, framed=False, width=width)
        return button if self.model.can_remove(player) else None

    def _create_watchers(self) -> Widget:
        cells = [self._create_watcher(player) for player in self.model.lobby.players if player.ship is None]
        grid = Grid(cells, min(max(len(cells), 5), _WATCHERS_PER_ROW), _WATCHER_ROW_HEIGHT, column_gap=6)
        nobody = Label("Nobody", theme.SMALL, theme.SEPIA, height=_WATCHER_ROW_HEIGHT)
        caption = evolve(create_caption("Watching", _CAPTION_WIDTH), height=_WATCHER_ROW_HEIGHT)
        height = _WATCHER_ROW_HEIGHT * max(math.ceil(len(cells) / _WATCHERS_PER_ROW), 1) + 10
        return Padding(Row([caption, grid if cells else nobody], align=TOP), top=5, bottom=5, height=height)

    def _create_watcher(self, player: Player) -> Widget:
        name = Canvas(partial(_draw_player, self.model, player, theme.SMALL_STRONG))
        remove_button = self._create_remove_button(player, "×", theme.BODY, _WATCHER_ROW_HEIGHT - 4)
        return Padding(Stack([Fill(theme.TINT), Row([7, name, remove_button])]), 2, 2, 2)

    def _create_footer(self) -> Widget:
        model, actions = self.model, self.actions
        main: Widget = Label("Waiting for the host", colour=theme.SEPIA, align=CENTRE, width=156)
        if model.lobby.started:
            label = "Watch battle" if model.own_player.ship is None else "Back to battle"
            main = create_primary_button(BACK, label, actions.return_to_battle, 156)
        elif model.is_host:
            main = create_primary_button(START, "Start battle", actions.start_battle, 156)
        leave = Button(LEAVE, "Close room" if model.owns_server else "Leave", actions.leave_room, width=104)
        save = (
            Button(("save",), "Save last battle", actions.save_record, width=132)
            if model.has_record
            else None
        )
        return fleets.create_footer(
            [leave, save, Row([GAP, self.status.create_paragraph(max_lines=2)]), main]
        )


def _draw_player(
    model: LobbyViewModel, player: Player, style: theme.TextStyle, ui: DrawList, rect: Rect
) -> None:
    """Draw the name of `player`.

    Tags such as "host" use another text style, so a name cannot imitate them.
    """
    tags = {
        "you": player == model.own_player,
        "host": player.id == model.lobby.host,
        "away": not player.present,
    }
    tags_text = ", ".join(tag for tag, applies in tags.items() if applies)
    name = ui.truncate_text(player.name, style, rect.width - ui.measure_text(tags_text, theme.CAPTION) - 8)
    y = rect.centre[1]
    x = rect.x + ui.draw_text(rect.x, y, name, style, theme.INK if player.present else theme.SEPIA)
    ui.draw_text(x + 7, y + 1, tags_text, theme.CAPTION, theme.ALARM)
