"""The Battle Builder's panel. It is anchored at the bottom, so its buttons stay fixed as rows are added."""

from collections.abc import Callable
from functools import partial

from attrs import evolve, frozen

from navalsim_core import GRADES, SIDES, Features, Rules, Setup
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.zoom_views import create_orbit_camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.ui.builder.conditions import format_summary, resolve_conditions
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import fleets, ship_icon, strings
from navalsim_view.ui.widgets.buttons import (
    BACK,
    Button,
    Callback,
    CustomButton,
    Stepper,
    Tabs,
    create_primary_button,
    ignore_input,
)
from navalsim_view.ui.widgets.fleets import FOOTER_HEIGHT, GAP, PANEL_WIDTH
from navalsim_view.ui.widgets.labels import (
    NO_MESSAGE,
    Border,
    Label,
    ProgressBar,
    StatusMessage,
    create_caption,
)
from navalsim_view.ui.widgets.layout import Column, Grid, Padding, Row, Spacer, Stack, Widget
from navalsim_view.ui.widgets.panels import BOTTOM_MARGIN, PAD, Panel

MAX_SHIPS_PER_SIDE = 8
START = ("start",)

_HEADER_HEIGHT, _ROW_HEIGHT, _ADD_HEIGHT, _RULES_HEIGHT = 40, 52, 44, 40
_ICON_WIDTH = 132


@frozen(kw_only=True)
class BuilderActions:
    """The panel's callbacks. An `int` argument is a ship's index, and the second of `cycle_class` a step."""

    add_ship: Callable[[str], object] = ignore_input
    remove_ship: Callable[[int], object] = ignore_input
    cycle_class: Callable[[int, int], object] = ignore_input
    toggle_player: Callable[[int], object] = ignore_input
    cycle_grade: Callable[[int], object] = ignore_input
    open_officers: Callable[[int], object] = ignore_input
    open_shipyard: Callable[..., object] = ignore_input
    set_ruleset: Callable[[str], object] = ignore_input
    open_conditions: Callback = ignore_input
    host_room: Callback = ignore_input
    join_room: Callback = ignore_input
    copy_link: Callback = ignore_input
    paste_link: Callback = ignore_input
    open_controls: Callback = ignore_input
    go_back: Callback = ignore_input
    open_lessons: Callback = ignore_input
    start_battle: Callback = ignore_input


@frozen
class BuilderPanel(Widget):
    setup: Setup
    rules: Rules
    """The rules under the rule set of `setup`."""
    actions: BuilderActions = BuilderActions()
    message: StatusMessage = NO_MESSAGE
    warm_up_progress: float = 1.0
    title: str = "Battle Builder"
    submit_button: Button | None = None
    """If given, it replaces every button that would start a battle or a lesson, or enter a room."""

    def draw(self, ui: DrawList, rect: Rect) -> None:
        row_count = max(sum(ship.side == side for ship in self.setup.ships) for side in SIDES)
        fixed_height = 2 * PAD + _HEADER_HEIGHT + _ADD_HEIGHT + _RULES_HEIGHT + FOOTER_HEIGHT
        row_height = min(_ROW_HEIGHT, (rect.height - fixed_height - 16) // row_count)
        sides = fleets.create_side_columns([self._create_side(side, row_count, row_height) for side in SIDES])
        content = Column([sides, self._create_rules_row(), self._create_footer()])
        Panel(content, self.title, bottom_margin=BOTTOM_MARGIN, width=PANEL_WIDTH).draw(ui, rect)

    def _create_side(self, side: str, row_count: int, row_height: float) -> Widget:
        indices = [index for index, ship in enumerate(self.setup.ships) if ship.side == side]
        tally = self.setup.tally(side, self.rules)
        counts = strings.format_count(tally.ships, "ship"), strings.format_count(tally.guns, "gun")
        totals = "  ·  ".join((*counts, f"{tally.broadside_lb:,.0f} lb broadside"))
        rows = [self._create_ship_row(index, row_height, removable=len(indices) > 1) for index in indices]
        is_full = len(indices) == MAX_SHIPS_PER_SIDE
        label, add_ship = "Line full" if is_full else "+ Add ship", partial(self.actions.add_ship, side)
        add_button = Button(("add", side), label, add_ship, enabled=not is_full, width=_ICON_WIDTH, height=28)
        heading = fleets.create_side_heading(side, totals, _HEADER_HEIGHT)
        return Column(
            [heading, Grid(rows, 1, row_height, row_count=row_count), 6, Row([add_button, Spacer()]), 10]
        )

    def _create_ship_row(self, index: int, height: float, removable: bool) -> Widget:
        actions, ship_class = self.actions, self.rules.classes[self.setup.ships[index].ship_class]
        draw_icon, open_shipyard = partial(self._draw_icon, index), partial(actions.open_shipyard, index)
        icon = CustomButton(
            ("shipyard", index), draw_icon, open_shipyard, framed=False, width=_ICON_WIDTH + 5
        )
        armament = f"{strings.format_count(ship_class.gun_count, 'gun')} · {ship_class.broadside_lb:,.0f} lb"
        labels = [
            Label(ship_class.label, theme.STRONG, align=CENTRE, offset_y=-8),
            Label(armament, theme.SMALL, theme.SEPIA, CENTRE, offset_y=10, truncate=False),
        ]
        stepper = Stepper(
            ("class", index), Stack(labels), partial(actions.cycle_class, index), width=172, height=30
        )
        remove_ship = partial(actions.remove_ship, index)
        remove = Button(
            ("remove", index),
            "×",
            remove_ship,
            theme.HEADING,
            framed=False,
            enabled=removable,
            width=26,
            height=26,
        )
        cells = (
            Padding(icon, top=3, bottom=4),
            3,
            stepper,
            Spacer(),
            self._create_crew_buttons(index),
            4,
            remove,
        )
        return Border(Row(cells), height=height)

    def _create_crew_buttons(self, index: int) -> Widget:
        """Return the buttons that set the commander, grade and officers of the ship at `index`."""
        actions, ship = self.actions, self.setup.ships[index]
        is_player = ship.commander == "player"
        draw_toggle, draw_grade = partial(_draw_commander, is_player), partial(_draw_grade, ship.grade)
        toggle = CustomButton(("commander", index), draw_toggle, partial(actions.toggle_player, index))
        grade = CustomButton(("grade", index), draw_grade, partial(actions.cycle_grade, index), width=61)
        buttons = [toggle, Spacer(width=61) if is_player else grade]
        if not self.rules.features.officers:
            return Row(buttons, gap=5, width=166, height=26)
        names = ", ".join(self.rules.officers[key].name for key in ship.officers)
        officers = Button(
            ("officers", index),
            names or "+ Officers",
            partial(actions.open_officers, index),
            theme.KEY,
            background=theme.SELECTED if names else None,
            padding=4,
            height=18,
        )
        return Column([Row(buttons, gap=5, height=24), 3, officers, 1], width=166)

    def _draw_icon(self, index: int, ui: DrawList, rect: Rect) -> None:
        classes, is_active = self.rules.classes, ("shipyard", index) in (ui.focus, ui.get_hovered_button())
        if is_active:
            ui.draw_rect(rect, theme.TINT, theme.CORNER)
        max_length_m = max(ship_class.length_m for ship_class in classes.values())
        points_per_m = _ICON_WIDTH / ship_icon.LENGTH_OVER_ALL / max_length_m
        ship_class = classes[self.setup.ships[index].ship_class]
        ui.draw_cached(rect.x + 4, rect.centre[1], ship_icon.draw_icon, ship_class, points_per_m)
        if is_active:
            tag = Rect(rect.right - 58, rect.bottom - 16, 58, 16)
            ui.draw_rect(tag, theme.SEPIA, theme.CORNER)
            ui.draw_text(*tag.centre, "Shipyard", theme.KEY, theme.PAPER, CENTRE)

    def _create_rules_row(self) -> Widget:
        actions, labels = self.actions, strings.RULESETS
        tabs = Tabs(("rules",), labels, self.setup.ruleset, actions.set_ruleset, width=91 * len(labels) - GAP)
        cells: list[Widget] = [Row([create_caption("Rules", 52), tabs])]
        if self.rules.features.weather:
            summary = format_summary(resolve_conditions(self.setup, self.rules))
            button = Button(
                ("conditions",), summary, actions.open_conditions, theme.SMALL_STRONG, fit_label=True
            )
            cells.append(evolve(button, background=theme.SELECTED, padding=12))
        cells.append(Label(_describe_features(self.rules.features), theme.SMALL, theme.SEPIA))
        room_buttons = [
            Button(("host",), "Host", actions.host_room),
            Button(("join",), "Join", actions.join_room),
        ]
        row = Row(
            [Row(cells, 2 * GAP), None if self.submit_button else Row(room_buttons, GAP, width=136)], GAP
        )
        return Border(Padding(row, top=7, bottom=7), theme.DIVIDER, top=True, height=_RULES_HEIGHT)

    def _create_footer(self) -> Widget:
        actions, create_button = self.actions, partial(Button, padding=10, fit_label=True)
        status: Widget = self.message.create_paragraph(max_lines=3)
        if self.warm_up_progress < 1 and not self.message.text:
            label = Label("Preparing the simulation", theme.SMALL, theme.SEPIA, height=22)
            status = Column([label, 2, ProgressBar(self.warm_up_progress), 6])
        has_player = any(ship.commander == "player" for ship in self.setup.ships)
        lessons = Button(
            ("lessons",), "Lessons", actions.open_lessons, theme.STRONG, background=theme.BRASS, width=96
        )
        start_label = "Start battle" if has_player else "Watch battle"
        start = create_primary_button(START, start_label, actions.start_battle, 136)
        return fleets.create_footer(
            [
                create_button(("copy",), "Copy link", actions.copy_link),
                create_button(("paste",), "Paste link", actions.paste_link),
                create_button(("controls",), "Controls", actions.open_controls),
                create_button(BACK, "Back", actions.go_back),
                Padding(status, GAP),
                Button(("shipyard",), "Shipyard", actions.open_shipyard, width=84),
                *([self.submit_button] if self.submit_button else [lessons, start]),
            ]
        )


def create_backdrop_camera(state: InterpolatedState, ship_index: int) -> Camera:
    """Return a camera off the bow of `ship_index`, which frames the ship above a short panel."""
    length_m, _, _, mast_m = state.sizes_m[ship_index].tolist()
    camera = create_orbit_camera(state, ship_index, 62, 2.4 * mast_m + 0.9 * length_m, 0.2 * mast_m)
    return Camera(camera.position, (*camera.target[:2], -0.04 * mast_m), camera.fov_deg)


def _describe_features(features: Features) -> str:
    flags = {
        "weather": features.weather,
        "masts": features.falling_masts,
        "shot": features.special_shot,
        "boarding": features.boarding,
        "officers": features.officers,
    }
    *names, last_name = [name for name, enabled in flags.items() if enabled] or ["sail", "guns", "morale"]
    return f"{', '.join(names)} and {last_name}.".removeprefix(" and ").capitalize()


def _draw_commander(is_player: bool, ui: DrawList, rect: Rect) -> None:
    halves = {"Player": rect._replace(width=56), "NPC": rect._replace(x=rect.x + 56, width=rect.width - 56)}
    for (label, half), selected in zip(halves.items(), (is_player, not is_player), strict=True):
        if selected:
            ui.draw_rect(half, theme.ALARM if is_player else theme.SEPIA, theme.CORNER)
        style, colour = (theme.SMALL_STRONG, theme.PAPER) if selected else (theme.SMALL, theme.SEPIA)
        ui.draw_text(*half.centre, label, style, colour, CENTRE)


def _draw_grade(grade: str, ui: DrawList, rect: Rect) -> None:
    """Draw the captain's `grade`, with one bar filled per grade up to it."""
    ui.draw_text(
        rect.centre[0], rect.y + 10, strings.format_label(grade), theme.SMALL_STRONG, theme.INK, CENTRE
    )
    bars = Rect(rect.x + 8, rect.bottom - 7, rect.width - 16, 3).split_columns(len(GRADES), 3)
    for rank, bar in enumerate(bars):
        ui.draw_rect(bar, theme.SEPIA if rank <= GRADES.index(grade) else theme.DIVIDER, 1)
