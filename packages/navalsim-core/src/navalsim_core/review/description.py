"""Describes an interval of a battle in plain words, addressed to one side."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from attrs import frozen
from numpy.typing import NDArray

from navalsim_core.snapshot.history import History
from navalsim_core.snapshot.ship import Ship
from navalsim_core.snapshot.snapshot import Snapshot

_MIN_RAKING_HITS = 3
_MAX_CAUSES = 2


def describe_interval(
    side: str, before: Snapshot, after: Snapshot, history: History, *, is_gain: bool
) -> str:
    """Return the main setbacks of the side that lost ground between the snapshots, and both sides' losses."""
    times_s = history.events["time_s"]
    in_interval = (times_s > before.time_s) & (times_s <= after.time_s)
    events = {name: history.events[name][in_interval] for name in ("kind", "ship", "other", "raking")}
    interval = _Interval(side, before, after, events)
    losers = [ship for ship in after.ships if (ship.side == side) != is_gain]
    sentences = list(interval.iter_setbacks(losers))[:_MAX_CAUSES]
    own_losses, enemy_losses = interval.count_losses()
    if not sentences:
        margin = enemy_losses - own_losses if is_gain else own_losses - enemy_losses
        advantage = "had the better of the firing" if margin > 0 else "gained the better position"
        advantage += ", at a price" * (margin < 0)
        sentences.append(f"{'you' if is_gain else 'the enemy'} {advantage}")
    if own_losses or enemy_losses:
        own_text = {0: "no men", 1: "1 man"}.get(own_losses, f"{own_losses} men")
        sentences.append(f"you lost {own_text}, and the enemy {enemy_losses or 'none'}")
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


@frozen
class _Interval:
    side: str
    before: Snapshot
    after: Snapshot
    events: dict[str, NDArray[Any]]

    def count_losses(self) -> tuple[int, int]:
        """Return the casualties of `side` and of its enemy."""
        losses: Counter[bool] = Counter()
        for old, new in zip(self.before.ships, self.after.ships, strict=True):
            losses[new.side == self.side] += new.casualties - old.casualties
        return losses[True], losses[False]

    def iter_setbacks(self, ships: list[Ship]) -> Iterator[str]:
        """Yield a clause for each kind of setback that `ships` suffered, from most to least serious."""
        ships = [ship for ship in ships if self.before.ships[ship.index].active]
        indices = {ship.index for ship in ships}
        for (attacker, target), _ in self._count_events("prize", indices)[:1]:
            yield f"{self._format_name(attacker)} boarded and took {self._format_name(target)}"
        if struck := [ship.index for ship in ships if ship.struck and not ship.prize_of]:
            yield f"{self._format_names(struck)} struck"
        for ship in ships:
            if spar_names := self._get_fallen_spars(ship):
                yield f"{self._format_name(ship.index)} lost its {_join_words(spar_names)}"
                break
        for (attacker, target), count in self._count_events("hull-hit", indices, raking_only=True)[:1]:
            if count >= _MIN_RAKING_HITS:
                yield f"{self._format_name(attacker)} raked {self._format_name(target)}"
        for (attacker, target), _ in self._count_events("grapple", indices)[:1]:
            yield f"{self._format_name(attacker)} grappled {self._format_name(target)}"
        if stalled := [ship.index for ship in ships if ship.in_irons]:
            yield f"{self._format_names(stalled)} lay stopped, head to wind"
        has_fired = not indices.isdisjoint(self.events["ship"][self.events["kind"] == "shot"].tolist())
        if not has_fired and self._count_events("hull-hit", indices):
            yield f"{'you' if ships[0].side == self.side else 'the enemy'} took fire without answering it"

    def _count_events(
        self, kind: str, targets: set[int], *, raking_only: bool = False
    ) -> list[tuple[tuple[int, int], int]]:
        """Return each (attacker, target) pair with its number of events of `kind`, most frequent first."""
        mask = (self.events["kind"] == kind) & (self.events["raking"] | (not raking_only))
        pairs = zip(self.events["ship"][mask].tolist(), self.events["other"][mask].tolist(), strict=True)
        return Counter(pair for pair in pairs if pair[1] in targets and pair[0] not in targets).most_common()

    def _get_fallen_spars(self, ship: Ship) -> list[str]:
        names = []
        for old, new in zip(self.before.ships[ship.index].masts, ship.masts, strict=True):
            if new.lower.fell_to and not old.lower.fell_to:
                names.append(f"{new.name}mast")
            elif new.topmast.fell_to and not old.topmast.fell_to:
                names.append(f"{new.name} topmast")
        return names

    def _format_name(self, ship_index: int) -> str:
        return self._format_names([ship_index])

    def _format_names(self, ship_indices: list[int]) -> str:
        """Name ships of one side as the game labels them: by class and 1-based index."""
        ships = [self.after.ships[index] for index in ship_indices]
        names = _join_words([f"{ship.particulars.label} {ship.index + 1}" for ship in ships])
        return f"your {names}" if ships[0].side == self.side else f"the enemy's {names}"


def _join_words(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
