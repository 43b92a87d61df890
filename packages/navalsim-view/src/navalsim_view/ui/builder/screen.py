"""The Battle Builder: its set-up, and the actions of its panel."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from navalsim_core import Conditions, NavalsimError, Rules, Setup
from navalsim_room import Invitation
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.input.bindings import Action
from navalsim_view.session.builder import setup_edits
from navalsim_view.session.local import LocalSession
from navalsim_view.ui.builder import builder_panel
from navalsim_view.ui.builder.builder_panel import BuilderActions, BuilderPanel
from navalsim_view.ui.builder.conditions_screen import ConditionsScreen
from navalsim_view.ui.builder.editor import SetupEditor
from navalsim_view.ui.builder.officers_screen import OfficersScreen
from navalsim_view.ui.controls.screen import ControlsScreen
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.shipyard.screen import ShipyardScreen
from navalsim_view.ui.widgets import strings
from navalsim_view.ui.widgets.labels import StatusMessage


class BuilderScreen(SetupEditor):
    name = "Battle Builder"
    shortcuts: ClassVar = {Action.COPY_LINK: ("copy",), Action.PASTE_LINK: ("paste",)}

    def __init__(self, game: GameContext, setup: Setup) -> None:
        super().__init__(game, focus=builder_panel.START)
        self.setup = setup
        self.message = StatusMessage()
        self._frame: FrameInput | None = None
        self._previous_setup: Setup | None = None
        """The set-up before the last change of rule set, which is restored if the change is reverted."""

    def get_frame_input(self) -> FrameInput | None:
        """Return the frame input of the battle at time 0, or None until the simulation is compiled."""
        if self._frame is None and self.game.warm_up_task.future.done():
            state = LocalSession.start(self.setup, self.game.rules).state
            camera = builder_panel.create_backdrop_camera(state, setup_edits.get_player_index(self.setup))
            self._frame = FrameInput(state, camera)
        return self._frame

    def build_widgets(self, ui: DrawList) -> BuilderPanel:
        game, setup, task = self.game, self.setup, self.game.warm_up_task
        rules = game.rules.under(setup.ruleset)
        actions = BuilderActions(
            add_ship=partial(self._apply_edit, setup_edits.add_ship),
            remove_ship=partial(self._apply_edit, setup_edits.remove_ship),
            cycle_class=lambda index, step: self._apply_edit(
                setup_edits.cycle_class, index, step, game.rules
            ),
            toggle_player=partial(self._apply_edit, setup_edits.toggle_player),
            cycle_grade=partial(self._apply_edit, setup_edits.cycle_grade),
            open_officers=lambda index: game.show_screen(OfficersScreen(game, self, index)),
            open_shipyard=self._open_shipyard,
            set_ruleset=self._set_ruleset,
            open_conditions=lambda: game.show_screen(ConditionsScreen(game, self)),
            host_room=lambda: game.host_room(setup),
            join_room=self._join_room,
            copy_link=self._copy_link,
            paste_link=self.paste_clipboard,
            open_controls=lambda: game.show_screen(ControlsScreen(game, self, rules.features)),
            go_back=self.go_back,
            open_lessons=game.open_lesson_list,
            start_battle=self._start_battle,
        )
        return BuilderPanel(setup, rules, actions, self.message, 1 if task.future.done() else task.progress)

    def set_setup(self, setup: Setup, message: str = "") -> None:
        self.setup, self.message, self._frame = setup, StatusMessage(message), None
        self.game.profile.progress.last_link = setup.to_link()

    def go_back(self) -> None:
        self.game.open_start_screen()

    def _set_ruleset(self, ruleset: str) -> None:
        old, previous, rules = self.setup, self._previous_setup, self.game.rules
        if ruleset == old.ruleset:
            return
        try:
            unedited = previous and setup_edits.change_ruleset(previous, old.ruleset, rules) == old
            setup = setup_edits.change_ruleset(previous if previous and unedited else old, ruleset, rules)
        except NavalsimError as error:
            self._show_error(str(error))
            return
        self._previous_setup = old
        self.set_setup(setup, _describe_removed_features(old, setup, rules))

    def paste_clipboard(self) -> None:
        if not Invitation.resembles(text := self.game.window.clipboard):
            self.paste_link()
            return
        try:
            self.message = StatusMessage()
            self.game.join_room(Invitation.read(text))
        except NavalsimError as error:
            self._show_error(f"Not pasted: {error}")

    def paste_link(self) -> None:
        if not (link := self.game.window.clipboard.strip()):
            self._show_error("Not pasted: the clipboard holds no text. Copy a link first.")
            return
        try:
            with self.focus_model.preserve_index():
                self.set_setup(Setup.from_link(link, self.game.rules), "Link pasted.")
        except NavalsimError as error:
            self._show_error(f"Not pasted: {error}")

    def _start_battle(self) -> None:
        self.game.profile.progress.last_link = self.setup.to_link()
        self.game.start_battle(self.setup, self.game.rules)

    def _apply_edit(self, edit: Callable[..., Setup], *args: object) -> None:
        self.set_setup(edit(self.setup, *args))

    def _show_error(self, text: str) -> None:
        self.message = StatusMessage(text, is_error=True)

    def _copy_link(self) -> None:
        self.game.window.clipboard, self.message = self.setup.to_link(), StatusMessage("Link copied.")

    def _join_room(self) -> None:
        if Invitation.resembles(self.game.window.clipboard):
            self.paste_clipboard()
        else:
            self.game.open_multiplayer()

    def _open_shipyard(self, index: int | None = None) -> None:
        """Open the page of the ship at `index`, by default the player's."""
        game, setup = self.game, self.setup
        ship = setup.ships[setup_edits.get_player_index(setup) if index is None else index]
        game.show_screen(ShipyardScreen(game, self, ship.ship_class, game.rules.under(setup.ruleset)))


def _describe_removed_features(old: Setup, new: Setup, rules: Rules) -> str:
    """Return a message that lists the classes and features of `old` that `new` lacks, or an empty string."""
    old_classes, new_classes = rules.under(old.ruleset).classes, rules.under(new.ruleset).classes
    removed_keys = dict.fromkeys(ship.ship_class for ship in old.ships if ship.ship_class not in new_classes)
    had_officers, has_officers = (any(ship.officers for ship in setup.ships) for setup in (old, new))
    removed = [old_classes[key].name for key in removed_keys] + ["officers"] * (had_officers > has_officers)
    removed += ["conditions"] * (old.conditions != Conditions() == new.conditions)
    return f"Only under the {strings.RULESETS[old.ruleset]} rules: {', '.join(removed)}." if removed else ""
