"""Loads lesson files: a scene, and steps that each pair an instruction with a completion condition."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import Factory, frozen

from navalsim_core import Conditions, NavalsimError, Rules, Scene, Setup, ShipSetup, load_rules, read_document
from navalsim_view.lessons.condition import Condition
from navalsim_view.lessons.instruction import Instruction

LESSON_DIRECTORY = Path(__file__).parent / "files"
"""Built-in lessons, listed in file-name order. The name of `4-guns.toml` is `guns`."""

STEP_TIMEOUT_S = 180
"""Battle time, beyond a step's `for_s`, after which the step also advises a restart. A tuning guess."""

_MAX_STEPS = 50
_RESTART_INSTRUCTION = Instruction.parse("Stuck? {restart} restarts.", None)


@frozen(kw_only=True)
class MistakeSpec:
    when: str
    say: str
    point: str | None = None
    until: str | None = None
    for_s: float = 0.0


@frozen(kw_only=True)
class WaypointSpec:
    """A waypoint's bearing and range from the ship's position at the start of the step."""

    bearing_deg: float
    range_yd: float


@frozen(kw_only=True)
class _StepSpec:
    say: str
    until: str
    point: str | None = None
    for_s: float = 0.0
    wait: bool = False
    mark: WaypointSpec | None = None
    mistakes: list[MistakeSpec] = Factory(list)


@frozen(kw_only=True)
class _SceneSpec:
    ships: list[ShipSetup]
    seed: int = 0
    ruleset: str = "launch"
    conditions: Conditions = Factory(Conditions)


@frozen(kw_only=True)
class _LessonFile:
    title: str
    scene: _SceneSpec
    steps: list[_StepSpec]
    mistakes: list[MistakeSpec] = Factory(list)
    then: str | None = None
    data: dict[str, Any] = Factory(dict)


@frozen(eq=False)
class MistakeHint:
    """An instruction that is shown once `when` has been true for `for_s`."""

    when: Condition
    for_s: float
    instruction: Instruction
    until: Condition | None
    """The condition that hides the hint. If None, the hint is shown while `when` is true."""

    @classmethod
    def from_spec(cls, spec: MistakeSpec) -> MistakeHint:
        until = None if spec.until is None else _parse_condition(spec.until, "until")
        return cls(
            _parse_condition(spec.when, "when"), spec.for_s, Instruction.parse(spec.say, spec.point), until
        )


@frozen(eq=False)
class LessonStep:
    instruction: Instruction
    until: Condition
    for_s: float
    """How long `until` must stay true to complete the step."""
    wait: bool
    """If True, the battle is paused until the player gives a command."""
    waypoint: WaypointSpec | None
    mistakes: tuple[MistakeHint, ...]
    """The step's hints, the lesson's hints, then the timeout hint. The first that is due is shown."""


@frozen(eq=False)
class Lesson:
    name: str
    title: str
    setup: Setup
    rules: Rules
    steps: tuple[LessonStep, ...]
    next_battle: Setup | None
    """The battle that follows the lesson, if any."""


def list_lesson_files() -> dict[str, Path]:
    """Return the paths of the built-in lessons by name, in order."""
    paths = sorted(
        (path for path in LESSON_DIRECTORY.iterdir() if path.suffix.lower() == ".toml"), key=_get_sort_key
    )
    return {_get_lesson_name(path): path for path in paths}


def find_lesson_file(name: str) -> Path:
    """Return the path of the built-in lesson `name`, or `name` itself if it is a file path."""
    builtin_paths = list_lesson_files()
    if path := builtin_paths.get(name.strip().lower()):
        return path
    if Path(name).suffix or Path(name).is_file():
        return Path(name)
    raise NavalsimError(
        f"unknown lesson {name!r}; choose from {', '.join(builtin_paths)}, or name a .toml file"
    )


def load_lesson(path: Path, rules: Rules) -> Lesson:
    document = read_document(path, _LessonFile, toml=True)
    with _prefix_errors(path):
        if not document.title:
            raise NavalsimError("title: is empty; expected the text to display")
        if not 0 < len(document.steps) <= _MAX_STEPS:
            raise NavalsimError(f"steps: has {len(document.steps)} entries; expected 1 to {_MAX_STEPS}")
        with _prefix_errors("scene"):
            scene = document.scene
            setup = Setup(scene.ships, scene.seed, ruleset=scene.ruleset, conditions=scene.conditions)
        with _prefix_errors("data"):
            lesson_rules = rules.under(setup.ruleset)
            if document.data:
                lesson_rules = load_rules([lesson_rules.data(), document.data], ruleset=setup.ruleset)
        with _prefix_errors("scene"):
            setup = Scene(setup=setup, duration_s=0, rules=lesson_rules).setup
            if [ship.commander for ship in setup.ships].count("player") != 1:
                raise NavalsimError('ships: expected exactly one with commander = "player"')
        with _prefix_errors("then"):
            next_battle = None if document.then is None else Setup.from_link(document.then, rules)
        common_hints, steps = _build_mistake_hints(document.mistakes), []
        for index, spec in enumerate(document.steps):
            with _prefix_errors(f"steps[{index}]"):
                steps.append(_build_step(spec, common_hints))
    title = " ".join(document.title.split())
    return Lesson(_get_lesson_name(path), title, setup, lesson_rules, tuple(steps), next_battle)


def _get_sort_key(path: Path) -> tuple[int, str]:
    """Return a key that sorts by numeric prefix, so that 10 follows 9."""
    number = path.name.partition("-")[0]
    return int(number) if number.isdecimal() else sys.maxsize, path.name


def _get_lesson_name(path: Path) -> str:
    return path.stem.lower().lstrip("0123456789").removeprefix("-") or path.stem


def _build_step(spec: _StepSpec, common_hints: list[MistakeHint]) -> LessonStep:
    instruction, until = Instruction.parse(spec.say, spec.point), _parse_condition(spec.until, "until")
    if spec.mark is None and (instruction.highlight == "mark" or until.has_variable_prefix("mark.")):
        raise NavalsimError("mark is missing; add mark = { bearing_deg = 90, range_yd = 300 }")
    timeout_hint = _build_timeout_hint(instruction, spec.for_s)
    mistakes = (*_build_mistake_hints(spec.mistakes), *common_hints, timeout_hint)
    return LessonStep(instruction, until, spec.for_s, spec.wait, spec.mark, mistakes)


def _build_timeout_hint(instruction: Instruction, for_s: float) -> MistakeHint:
    """Return a restart hint for states that no mistake matches. It keeps the text of `instruction`."""
    (*start, last), (first, *rest) = instruction.segments, _RESTART_INSTRUCTION.segments
    holds = tuple(key_action for key_action in instruction.key_actions if key_action.mode == "hold")
    combined = Instruction((*start, f"{last} {first}", *rest), holds, instruction.highlight)
    return MistakeHint(Condition(), for_s + STEP_TIMEOUT_S, combined, None)


def _build_mistake_hints(specs: list[MistakeSpec]) -> list[MistakeHint]:
    mistakes = []
    for index, spec in enumerate(specs):
        with _prefix_errors(f"mistakes[{index}]"):
            mistakes.append(MistakeHint.from_spec(spec))
    return mistakes


def _parse_condition(text: str, field_name: str) -> Condition:
    with _prefix_errors(field_name):
        return Condition(text)


@contextmanager
def _prefix_errors(location: object) -> Iterator[None]:
    try:
        yield
    except NavalsimError as error:
        raise NavalsimError(f"{location}: {error}") from None
