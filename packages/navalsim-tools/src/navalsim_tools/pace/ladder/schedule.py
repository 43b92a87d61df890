"""The ladder's schedule: every ordered pair of captains, in each match of a plan."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from attrs import evolve

from navalsim_core import GRADES, SIDES, NavalsimError, Rules
from navalsim_tools.data_files import match_choice
from navalsim_tools.pace.captains import DEFAULT_GRADE
from navalsim_tools.pace.matches.captain_specs import (
    CaptainSpec,
    UserCaptainSpec,
    check_module_conflicts,
    get_label,
    parse_captain,
)
from navalsim_tools.pace.matches.lineups import format_lineup, parse_lineup
from navalsim_tools.pace.matches.match_spec import MatchSpec
from navalsim_tools.pace.matches.run_plan import RunPlan, check_match_count


class ScheduledMatch(NamedTuple):
    """A match spec, and the label of each side's captain."""

    crown: str
    cabal: str
    spec: MatchSpec


def parse_captains(tokens: Sequence[str], with_grades: bool) -> dict[str, CaptainSpec]:
    """Return captain specs by label. If `with_grades` and `tokens` names no grade, add all the grades."""
    captains: list[CaptainSpec] = [
        parse_captain(token) if ":" in token or "." in token else match_choice(token, GRADES, "grade")
        for token in tokens
    ]
    check_module_conflicts(captains)
    if with_grades and not any(captain in GRADES for captain in captains):
        captains += GRADES
    if len(by_label := {get_label(captain, captains): captain for captain in captains}) < 2:
        raise NavalsimError("a ladder takes two or more different captains; add a grade or a FILE.py:NAME")
    return by_label


def build_schedule(captains: dict[str, CaptainSpec], plan: RunPlan, rules: Rules) -> list[ScheduledMatch]:
    plan.check_allows_user_captain()
    ships = (ship for pair in plan.pairs or () for side in pair for ship in parse_lineup(side))
    if any(ship.grade != DEFAULT_GRADE for ship in ships):
        raise NavalsimError("a ladder gives each side its captain; leave grades out of --pairs and --link")
    specs, pairings = plan.list_matches(rules), list(permutations(captains, 2))
    check_match_count(len(specs) * len(pairings))
    return [
        ScheduledMatch(crown, cabal, _assign_captains(captains[crown], captains[cabal], spec))
        for crown, cabal in pairings
        for spec in specs
    ]


def _assign_captains(crown: CaptainSpec, cabal: CaptainSpec, spec: MatchSpec) -> MatchSpec:
    sides = dict(zip(SIDES, (crown, cabal), strict=True))

    def format_side(side: str) -> str:
        grade = captain if isinstance(captain := sides[side], str) else DEFAULT_GRADE
        return format_lineup(ship._replace(grade=grade) for ship in spec.get_ships(side))

    user_captains = tuple(
        (side, captain) for side, captain in sides.items() if isinstance(captain, UserCaptainSpec)
    )
    return evolve(spec, crown=format_side("crown"), cabal=format_side("cabal"), user_captains=user_captains)
