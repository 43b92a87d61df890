"""The interface through which screens read a local, replayed or networked battle."""

from collections.abc import Callable, Iterable
from typing import Protocol

from navalsim_core import Battle, Command, Rules, Scene, Setup, Snapshot
from navalsim_view.interpolation.state import InterpolatedState

CommandSource = Callable[[Snapshot], Iterable[tuple[int, Command]]]


class Session(Protocol):
    battle: Battle
    state: InterpolatedState

    @property
    def setup(self) -> Setup: ...

    @property
    def rules(self) -> Rules: ...

    def advance(self, real_s: float, time_scale: int, get_commands: CommandSource) -> None:
        """Advance `state` by `real_s`, and call `get_commands` if commands can be accepted."""

    def record(self) -> Scene: ...


def defer_record(session: Session) -> Callable[[], Scene]:
    """Return a function that builds the record of `session` so far, on any thread."""
    return session.battle.defer_record()
