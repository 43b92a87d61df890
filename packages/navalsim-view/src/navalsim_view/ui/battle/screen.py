"""The screen of a live battle, which the player commands a ship in or spectates."""

from collections.abc import Iterator

from navalsim_core import (
    Command,
    SetTarget,
    Ship,
    Signal,
    Snapshot,
    apply_commands,
    is_command_enabled,
    list_signals,
)
from navalsim_view.camera.targeting import get_next_target
from navalsim_view.input.bindings import BATTLE_KEYMAP, FIGHTING, SAILING, SIGNAL_LIST_KEYMAP, Action
from navalsim_view.input.events import KeyDown
from navalsim_view.input.ship_controls import OPTIONAL_COMMAND_TYPES, ShipControls
from navalsim_view.lessons.hints import HintScheduler
from navalsim_view.session.autosave import PlayerState
from navalsim_view.session.base import Session, defer_record
from navalsim_view.ui.battle import card, highlight
from navalsim_view.ui.battle.battle_base import DISMISS, REVIEW, BattleScreenBase
from navalsim_view.ui.battle.card import Card
from navalsim_view.ui.battle.fast_forward import FastForward
from navalsim_view.ui.draw.draw_list import ButtonId, DrawList
from navalsim_view.ui.hud.labels.popups import PopupSizes
from navalsim_view.ui.hud.notifications import banners
from navalsim_view.ui.hud.view_model import HudViewModel, NoticeButton
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.widgets import strings

_SHIP_ACTIONS = {*SAILING.keys.values(), *FIGHTING.keys.values()} - {Action.SIGNALS}
_FIGHT_AGAIN = NoticeButton(("again",), "Fight again")
_MESSAGE_S = 6.0
"""In real time."""


class BattleScreen(BattleScreenBase):
    name = "Battle"
    fast_forward_refusal = ""
    """The reason why this screen cannot skip time, or "" if it can."""
    outcome_buttons: tuple[NoticeButton, ...] | None = REVIEW, _FIGHT_AGAIN, DISMISS
    is_autosaved = True

    def __init__(
        self,
        game: GameContext,
        session: Session,
        followed: int,
        *,
        in_command: bool,
        helm_latched: bool = False,
    ) -> None:
        super().__init__(game, session, followed)
        self._own_index = followed if in_command else None
        self._controls = ShipControls()
        self._controls.latched_helm = round(self.ship.helm) * helm_latched
        self._ship_actions = _SHIP_ACTIONS | {
            action
            for action, command_type in OPTIONAL_COMMAND_TYPES.items()
            if is_command_enabled(self.snapshot, command_type)
        }
        self._signals = list_signals(self.snapshot)
        self._signal_cursor: int | None = None
        self._hints = HintScheduler(game.shown_hints)
        self.paused = False
        self.fast_forward: FastForward | None = None
        self._message, self._message_until_s = "", 0.0
        game.recorder.start_recording(session)
        if self.is_autosaved:
            game.autosaver.start_saving(session, self._get_player_state)

    @property
    def _commanding(self) -> bool:
        return self.followed == self._own_index and self.ship.active

    @property
    def title(self) -> str:
        return f"{self.name}, paused" if self.paused else super().title

    @property
    def animating(self) -> bool:
        return not self.paused or self.camera_controller.in_transition

    @property
    def in_progress(self) -> bool:
        return self._own_index is not None and not self.snapshot.defeated_sides

    @property
    def _is_stopped(self) -> bool:
        """Whether the battle is paused, by its own key or by a menu."""
        return self.paused or self.game.screen is not self

    def build_view_model(self) -> HudViewModel:
        active_card, commanding = self.get_card(), self._commanding
        pending = tuple(self._controls.preview_commands(self.ship)) if commanding and self._is_stopped else ()
        predicted = (
            apply_commands(self.snapshot, self.followed, pending).ships[self.followed] if pending else None
        )
        return HudViewModel(
            self.followed,
            commanding,
            self.time_scale,
            helm_latched=commanding and self._controls.latched_helm != 0,
            signal_cursor=self._signal_cursor,
            predicted_ship=predicted,
            paused=self._is_stopped,
            pause_notice=self.paused,
            pending_commands=pending,
            can_fast_forward=not self.fast_forward_refusal,
            strike_notice=self.followed == self._own_index and self.ship.struck,
            own_side=None if self._own_index is None else self.snapshot.ships[self._own_index].side,
            highlight=active_card and active_card.instruction.highlight,
            message=self.game.recorder.error or self._get_status_message(),
        )

    def restart(self) -> None:
        self.game.start_battle(self.session.setup, self.session.rules)

    def open_review(self) -> None:
        game = self.game
        game.open_review(defer_record(self.session), game.screen, self._get_player_state().ship_index)

    def get_card(self) -> Card | None:
        is_unobstructed = self.game.screen is self and self._zoom_view is None
        hint = (
            self._hints.instruction
            if self.game.settings.hints and self._commanding and is_unobstructed
            else None
        )
        return Card("Hint", hint, actions=((Action.HINTS, "No more hints"),)) if hint else None

    def draw(self, ui: DrawList, popups: PopupSizes | None = None) -> None:
        if not (active_card := self.get_card()):
            super().draw(ui, popups)
            return
        super().draw(ui, {"card": card.measure_card(ui, active_card), **(popups or {})})
        highlight.draw_highlight(
            ui, self.get_frame_input(), active_card.instruction.highlight, active_card.waypoint, self._clock_s
        )
        card.draw_card(ui, active_card, self.hud_state.popups.rects["card"])

    def on_command(self) -> None:
        """Called when the player gives a command to the ship or the squadron."""
        return

    def apply_pending_commands(self, ship: Ship) -> Ship:
        """Return `ship` with any unacknowledged commands applied. A local battle has none."""
        return ship

    def change_ship(self, own_index: int | None) -> None:
        self._own_index, self._controls, self._signal_cursor = own_index, ShipControls(), None
        if own_index is not None:
            self.press_button(("follow", own_index))

    def advance(self, real_s: float) -> None:
        if self.paused:
            self.advance_view(real_s)
        else:
            super().advance(real_s)

    def advance_battle(self, real_s: float) -> None:
        was_overpressed = banners.is_overpressed(self.snapshot, self.ship)
        self.advance_session(real_s)
        if self._commanding and not was_overpressed and banners.is_overpressed(self.snapshot, self.ship):
            self.time_scale = 1  # a topmast would break within seconds; a room overrides this
        if self.game.settings.hints and self._commanding:
            self._hints.advance(self.snapshot, self.followed, self.camera_controller.target_index, real_s)

    def advance_session(self, real_s: float) -> None:
        if not self.fast_forward:
            self.session.advance(real_s, self.time_scale, self._poll_commands)
        elif reason := self.fast_forward.advance(self._poll_commands):
            self._stop_fast_forward(reason)
        self.game.recorder.advance(real_s)
        if not self._commanding:
            self._signal_cursor = None

    def on_key_down(self, event: KeyDown) -> None:
        keymap = BATTLE_KEYMAP if self._signal_cursor is None else SIGNAL_LIST_KEYMAP
        action = self.game.bindings.find_action(keymap, event.key)
        if action is None:
            return
        self.game.used_actions.add(action)
        if action in self._ship_actions and self._commanding:
            self._stop_fast_forward()
            self.on_command()
            (self._controls.on_paused_key_down if self.paused else self._controls.on_key_down)(action, event)
        else:
            self.press_button((action,))

    def queue_order(self, event: KeyDown) -> None:
        action = self.game.bindings.find_action(BATTLE_KEYMAP, event.key)
        if action in self._ship_actions and self._commanding:
            self.on_command()
            self._controls.on_paused_key_down(action, event)

    def on_key_up(self, key: str) -> None:
        super().on_key_up(key)
        self._controls.on_key_up(key)

    def press_button(self, button: ButtonId) -> None:
        cursor, was_skipping = self._signal_cursor, self.fast_forward is not None
        self._stop_fast_forward()
        match button:
            case (Action.FAST_FORWARD,) if self.fast_forward_refusal:
                self._show_message(self.fast_forward_refusal)
            case (Action.FAST_FORWARD,):
                if not was_skipping:
                    self.fast_forward, self.paused = FastForward(self.session, self.followed), False
            case (Action.PLAY,):
                self.paused = not self.paused
            case _FIGHT_AGAIN.id:
                self.restart()
            case (Action() as action,) if action in self._ship_actions and self._commanding:
                self.on_command()
                self._controls.queue_action(action)
            case (Action.SIGNALS,) if cursor is None and self._commanding:
                active_signal = self.snapshot.squadron(self.ship.side).signal
                self._signal_cursor = self._signals.index(active_signal or self._signals[0])
            case (Action.SIGNALS | Action.BACK,):
                self._signal_cursor = None
            case (Action.UP | Action.DOWN as action,) if cursor is not None:
                self._signal_cursor = (cursor + (1 if action is Action.DOWN else -1)) % len(self._signals)
            case (Action.CHOOSE,):
                self.press_button(("signal", cursor))
            case ("signal", int(row)):
                self._queue_signal(self._signals[row])
                self._signal_cursor = None
            case (Action.TARGET,) if self._commanding and "engage-target" in self._signals:
                self._queue_target(get_next_target(self.snapshot, self.ship, self._get_chosen_target()))
            case _:
                super().press_button(button)

    def open_menu(self) -> None:
        self.paused = False  # the menu takes over the pause, so that its Resume button resumes
        super().open_menu()

    def release_input(self) -> None:
        super().release_input()
        self._controls.release_keys()
        self._stop_fast_forward()

    def _stop_fast_forward(self, reason: str = "") -> None:
        """End any fast-forward at 1×, and show its duration and `reason`."""
        if self.fast_forward:
            skipped = strings.format_time(round(self.snapshot.time_s - self.fast_forward.start_s))
            self._show_message(f"{reason}. Skipped {skipped}." if reason else f"Skipped {skipped}.")
            self.fast_forward, self.time_scale = None, 1
            self.game.recorder.save()

    def _show_message(self, text: str) -> None:
        self._message, self._message_until_s = text, self._clock_s + _MESSAGE_S

    def _get_status_message(self) -> str:
        if self.fast_forward:
            return "Skipping time. Any order stops it."
        return self._message if self._clock_s < self._message_until_s else ""

    def _get_player_state(self) -> PlayerState:
        return PlayerState(
            self._own_index or 0, self._own_index is not None, self._controls.latched_helm != 0
        )

    def _get_chosen_target(self) -> int | None:
        """Return the active ship that the player has targeted, including by commands not yet applied."""
        index = self._controls.get_target(self.apply_pending_commands(self.ship))
        return index if index is not None and self.snapshot.ships[index].active else None

    def _queue_target(self, target_index: int | None) -> None:
        self.on_command()
        self._controls.queue_action(SetTarget(target_index))
        name = "automatic" if target_index is None else strings.format_name(self.snapshot.ships[target_index])
        self._show_message(f"Target: {name}")

    def _queue_signal(self, name: str) -> None:
        """Queue the signal `name`. With no target chosen, `engage-target` chooses the camera's."""
        if name == "engage-target" and self._get_chosen_target() is None:
            self._queue_target(self.camera_controller.target_index)
        self.on_command()
        self._controls.queue_action(Signal(name))

    def _poll_commands(self, snapshot: Snapshot) -> Iterator[tuple[int, Command]]:
        if self._commanding:
            ship = self.apply_pending_commands(snapshot.ships[self.followed])
            for command in self._controls.consume_commands(ship):
                yield self.followed, command
