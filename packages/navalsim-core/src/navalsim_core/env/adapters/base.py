"""The base class of the three adapters: metadata, render mode, observation names and action menus."""

from types import MappingProxyType
from typing import Any

from navalsim_core.env.actions import Menus
from navalsim_core.env.task import Task
from navalsim_core.errors import emit_warning
from navalsim_core.validation import parse_choice

_RENDER_FPS = 30  # one frame per decision, so a typical battle plays in about 15 s
_WRAPPER_MODES_HINT = ', or pass "human" or "rgb_array_list" to gymnasium.make'


def make_metadata() -> dict[str, Any]:
    return {"render_modes": ["rgb_array"], "render_fps": _RENDER_FPS}


class EnvBase:
    def __init__(self, task: Task, render_mode: str | None, **metadata: Any) -> None:
        self._task = task
        self.metadata = metadata | make_metadata()
        if render_mode is not None:
            render_mode = parse_choice(
                render_mode, self.metadata["render_modes"], "render_mode", _WRAPPER_MODES_HINT
            )
        self.render_mode = render_mode

    @property
    def observation_names(self) -> tuple[str, ...]:
        """The name of each element of an observation."""
        return self._task.layout.names

    @property
    def action_menus(self) -> Menus:
        """For each element of an action, in order, the commands that it selects from."""
        return MappingProxyType(self._task.layout.actions.menus)

    def _check_render_mode(self) -> bool:
        """Return True if `render_mode` is set. Otherwise warn and return False."""
        if self.render_mode is None:
            emit_warning('render() drew nothing; make the environment with render_mode="rgb_array"')
        return self.render_mode is not None
