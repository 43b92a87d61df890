"""The recorded result of one match."""

from collections.abc import Callable, Iterable

from attrs import Factory, frozen

from navalsim_core import SIDES

RANGE_BINS_M = (0, 50, 100, 200, 300, 500, 800)
"""The lower edge of each range bin. The last bin is unbounded."""


@frozen(kw_only=True)
class MatchResult:
    """One item of a report's `fights`. A field is None if the release that wrote it did not record it."""

    scenario: str
    crown: str
    cabal: str
    seed: int
    challenger: str | None
    heavier: str | None
    first_shot_s: float | None
    duration_s: float
    struck: str | None
    longest_lull_s: float | None
    broadsides: dict[str, float]
    losses: dict[str, float]
    shots_by_range: list[int]
    hull_hits_by_range: list[int]
    rig_hits_by_range: list[int]
    friendly_hits: int
    captained_s: float
    in_irons_s: float
    tacks: int
    wears: int | None
    target_changes: int
    ally_touches: int
    enemy_touches: int
    wreck_touches: int
    player_touches: int
    parallel_s: float | None
    """Time after the first shot with headings within 30°. None except for a duel with a shot."""
    casualties: int | None
    raked_casualties: int | None
    drives: dict[str, float] | None
    """Each side's mean remaining fraction of drive."""
    tacks_begun: int | None
    tacks_made: int | None
    captained_action_s: float | None
    """Total time of captained ships after the first shot; the denominator for `bare_poles_s`."""
    bare_poles_s: float | None
    out_of_action_s: float | None
    """The longest time that any captained ship was out of action. None for a duel."""
    opening_shots: int | None
    """Landed balls from each ship's first broadside. If there are players, only their ships count."""
    opening_hits: int | None
    masts_down: int | None
    """Fallen lower masts. This field and the next six are None under the launch rules."""
    topmasts_down: int | None
    """Topmasts that fell without their lower mast."""
    carried_away: int | None
    """Topmasts lost to the wind by an overpressed ship."""
    canvas_standing: dict[str, float] | None
    grapples: dict[str, int] | None
    """Each side's number of successful grapples."""
    melee_s: float | None
    """The total duration of melee."""
    ended_by_boarding: bool | None
    """Whether the last ship to strike was captured by boarding, or struck during a melee."""
    ships_losing_spars: float | None = None
    """The fraction of all ships that lost a mast or a topmast. None under the launch rules."""
    first_hit_s: float | None = None
    """The time of the first hit on an enemy's hull. None if there was none."""
    opened_in_line: float | None = None
    """The fraction of ships whose first shot was fired from their slot in a line. None for a duel."""
    findings: dict[str, float] = Factory(dict)
    digest: str

    @property
    def key(self) -> tuple[str, str, str, int]:
        return self.scenario, self.crown, self.cabal, self.seed

    @property
    def pair(self) -> str:
        return f"{self.crown}:{self.cabal}"

    @property
    def unordered_pair(self) -> str:
        """The two lineups in sorted order, regardless of side."""
        return ":".join(sorted((self.crown, self.cabal)))

    @property
    def winner(self) -> str | None:
        return SIDES[1 - SIDES.index(self.struck)] if self.struck in SIDES else None

    @property
    def max_lull_s(self) -> float:
        """`longest_lull_s`, or `duration_s` if no shot was fired."""
        return self.duration_s if self.longest_lull_s is None else self.longest_lull_s

    @property
    def outcome(self) -> str:
        if self.struck in SIDES:
            return f"the {self.struck.title()} struck"
        return "both struck" if self.struck else "undecided"


def group_results(
    results: Iterable[MatchResult], key: Callable[[MatchResult], str]
) -> dict[str, list[MatchResult]]:
    """Group `results` by `key`, in order of first occurrence."""
    groups: dict[str, list[MatchResult]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return groups
