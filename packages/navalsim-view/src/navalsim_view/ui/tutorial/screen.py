"""The screen of a lesson, played by the player or by `LessonAutoplayer`."""

from collections.abc import Sequence

from navalsim_view.input.bindings import LESSON_KEYMAP, Action
from navalsim_view.input.events import KeyDown
from navalsim_view.lessons.autoplay import LessonAutoplayer
from navalsim_view.lessons.instruction import Instruction
from navalsim_view.lessons.lesson import Lesson
from navalsim_view.lessons.progress import LessonProgress
from navalsim_view.session.builder import setup_edits
from navalsim_view.session.local import LocalSession
from navalsim_view.ui.battle.card import Card
from navalsim_view.ui.battle.screen import BattleScreen
from navalsim_view.ui.draw.draw_list import ButtonId
from navalsim_view.ui.screen import GameContext

_ACTIONS = ((Action.SHOW_ME, "Show me"), (Action.RESTART, "Restart"), (Action.NEXT_LESSON, "Skip"))
_DONE_ACTIONS = ((Action.RESTART, "Restart"), (Action.NEXT_LESSON, "Go on"))


class LessonScreen(BattleScreen):
    fast_forward_refusal = "Time cannot be skipped in a lesson."
    outcome_buttons = None
    is_autosaved = False

    def __init__(self, game: GameContext, lessons: Sequence[Lesson], *, autoplay: bool = False) -> None:
        """Start `lessons[0]`. The remaining `lessons` follow it in order."""
        lesson, self._lessons = lessons[0], lessons
        super().__init__(
            game,
            LocalSession.start(lesson.setup, lesson.rules),
            setup_edits.get_player_index(lesson.setup),
            in_command=True,
        )
        self.progress = LessonProgress(lesson, self.session.state.snapshot, self.followed)
        self._autoplayer = LessonAutoplayer() if autoplay else None
        self._autoplay_s = 0.0
        destination = (
            "for a battle" if lesson.next_battle else "for the next lesson" if lessons[1:] else "for the list"
        )
        self._final_instruction = Instruction.parse(
            f"That is the whole lesson. Press {{next-lesson}} {destination}.", None
        )

    @property
    def title(self) -> str:
        progress = self.progress
        if not (step := progress.step):
            return f"{progress.lesson.title}: done"
        suffix = f", advice {step.mistakes.index(progress.mistake) + 1}" if progress.mistake else ""
        return (
            f"{progress.lesson.title}: step {progress.step_index + 1} of {len(progress.lesson.steps)}{suffix}"
        )

    @property
    def in_progress(self) -> bool:
        return self.progress.step is not None

    def leave(self) -> None:
        self.game.open_lesson_list()

    def get_card(self) -> Card:
        progress, title = self.progress, self.progress.lesson.title
        if not (step := progress.step):
            return Card(f"{title}: done", self._final_instruction, actions=_DONE_ACTIONS)
        _, correction = progress.instructions
        footnote = "That is done. Now wait." * (not correction and progress.has_required_presses)
        footnote = "Time stands still until you press a key." if progress.waiting else footnote
        footnote = "Showing you. Press a sailing or gun key to take over." if self._autoplayer else footnote
        heading = f"{title}: {progress.step_index + 1} of {len(progress.lesson.steps)}"
        return Card(
            heading,
            correction or step.instruction,
            correction is not None,
            footnote,
            _ACTIONS,
            progress.waypoint,
        )

    def restart(self) -> None:
        self.game.show_screen(LessonScreen(self.game, self._lessons))

    def advance_battle(self, real_s: float) -> None:
        progress = self.progress
        if autoplayer := self._autoplayer:
            self._autoplay_s += real_s * self.time_scale
            self._autoplayer = None  # so that `on_command` does not treat its keys as the player's
            for event in autoplayer.generate_events(
                *progress.instructions, self._autoplay_s, self.game.bindings
            ):
                self.game.handle_event(event)
            self._autoplayer = autoplayer
        if not progress.waiting:
            self.advance_session(real_s)
            progress.update(self.session.state.snapshot, self.camera_controller.target_index)
        if not (progress.step or self._autoplayer):
            self.game.completed_lessons.add(progress.lesson.name)

    def on_key_down(self, event: KeyDown) -> None:
        if action := self.game.bindings.find_action(LESSON_KEYMAP, event.key):
            self.press_button((action,))
        else:
            self.progress.press_counts.update(self.game.bindings.list_actions(event.key))
            super().on_key_down(event)

    def press_button(self, button: ButtonId) -> None:
        game, lesson = self.game, self.progress.lesson
        match button:
            case (Action.SHOW_ME,):
                game.show_screen(LessonScreen(game, self._lessons, autoplay=True))
            case (Action.RESTART,):
                self.restart()
            case (Action.NEXT_LESSON,) if lesson.next_battle:
                game.start_battle(lesson.next_battle, game.rules)
            case (Action.NEXT_LESSON,):
                game.start_lessons(self._lessons[1:])
            case _:
                super().press_button(button)

    def on_command(self) -> None:
        self.progress.waiting = False
        if autoplayer := self._autoplayer:
            self._autoplayer = None
            for key in autoplayer.held_keys:
                self.on_key_up(key)
