"""The replay screen, which plays, pauses and seeks a record."""

from navalsim_view.input.bindings import REPLAY_KEYMAP, SKIP_S, Action
from navalsim_view.input.events import KeyDown
from navalsim_view.session.builder import setup_edits
from navalsim_view.session.local import LocalSession
from navalsim_view.session.playback import Playback, take_command
from navalsim_view.ui.battle.battle_base import BattleScreenBase
from navalsim_view.ui.battle.screen import BattleScreen
from navalsim_view.ui.draw.draw_list import ButtonId
from navalsim_view.ui.hud.overview import timeline
from navalsim_view.ui.hud.view_model import HudViewModel, PlaybackStatus
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.widgets import strings

_SKIPS = {Action.REWIND: -SKIP_S, Action.SKIP: SKIP_S}
_LEAD_IN_S, _MIN_SKIP_S = 5.0, 1.0
"""A fast-forward stops `_LEAD_IN_S` before the next mark of the timeline."""


class ReplayScreen(BattleScreenBase):
    name = "Replay"
    session: LocalSession

    def __init__(
        self,
        game: GameContext,
        playback: Playback,
        parent: Screen | None = None,
        *,
        time_s: float = 0,
        ship_index: int | None = None,
        review: Screen | None = None,
    ) -> None:
        """Play from `time_s`, following `ship_index` or else the player's ship.

        Leave returns to `parent`, and Review to `review` if the record already has one.
        """
        session = playback.seek(time_s)
        if ship_index is None or ship_index >= len(session.setup.ships):
            ship_index = setup_edits.get_player_index(session.setup)
        super().__init__(game, session, ship_index)
        self._playback, self._parent, self._review = playback, parent, review
        self._playing = True
        self._scrubbing = False

    @property
    def _time_s(self) -> float:
        return self.snapshot.time_s

    def build_view_model(self) -> HudViewModel:
        status = PlaybackStatus(self._playback.duration_s, self._playing, self._playback.marks)
        message = ""
        if (divergence_s := self._playback.divergence_time_s) is not None:
            message = f"By {strings.format_time(divergence_s)} this fight differs from the one recorded."
            if release := self._playback.release:
                message += f" Release {release} replays it exactly."
        return HudViewModel(
            self.followed, False, self.time_scale, can_fast_forward=True, playback=status, message=message
        )

    def restart(self) -> None:
        self.session, self._playing = self._playback.seek(0), True
        self.game.show_screen(self)

    def open_review(self) -> None:
        if self._review:
            self.game.show_screen(self._review)
        else:
            self.game.open_review(lambda: self._playback.scene, self.game.screen, self.followed)

    def leave(self) -> None:
        if self._parent:
            self.game.show_screen(self._parent)
        else:
            super().leave()

    def advance_battle(self, real_s: float) -> None:
        if self._playing and not self._scrubbing:
            self.session.advance(real_s, self.time_scale, until_s=self._playback.duration_s)
            self._playing = self._time_s < self._playback.duration_s

    def on_key_down(self, event: KeyDown) -> None:
        if action := self.game.bindings.find_action(REPLAY_KEYMAP, event.key):
            self.game.used_actions.add(action)
            self.press_button((action,))

    def press_button(self, button: ButtonId) -> None:
        match button:
            case (Action.PLAY,) if self._time_s >= self._playback.duration_s:
                self.restart()
            case (Action.PLAY,):
                self._playing = not self._playing
            case (Action() as action,) if action in _SKIPS:
                self.session = self._playback.seek(self._time_s + _SKIPS[action])
            case (Action.FAST_FORWARD,):
                times_s = (time_s - _LEAD_IN_S for time_s, _ in self._playback.marks)
                later_s = (time_s for time_s in times_s if time_s > self._time_s + _MIN_SKIP_S)
                self.session = self._playback.seek(min(later_s, default=self._playback.duration_s))
            case timeline.TRACK:
                self._scrubbing = True
                self._seek_to_pointer()
            case (Action.TAKE_COMMAND,) if self.ship.active:
                session = take_command(self.session, self.followed)
                screen = BattleScreen(self.game, session, self.followed, in_command=True)
                screen.camera_controller = self.camera_controller
                self.game.show_screen(screen)
            case _:
                super().press_button(button)

    def on_pointer_move(self, dx: float, dy: float) -> None:
        super().on_pointer_move(dx, dy)
        if self._scrubbing:
            self._seek_to_pointer()

    def on_pointer_up(self) -> None:
        super().on_pointer_up()
        self._scrubbing = False

    def _seek_to_pointer(self) -> None:
        ui = self.game.build_draw_list()
        track, (x, _) = ui.buttons[timeline.TRACK], ui.pointer or (0, 0)
        self.session = self._playback.seek((x - track.x) / track.width * self._playback.duration_s)
