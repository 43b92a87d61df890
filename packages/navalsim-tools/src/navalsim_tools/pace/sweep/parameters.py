"""The parameters that a sweep can vary: a lever of the rules, or a stat of the ships."""

from collections.abc import Sequence

from attrs import evolve, frozen

from navalsim_core import SIDES, Modifier, NavalsimError, Rules
from navalsim_tools.data_files import match_choice
from navalsim_tools.pace.levers import apply_levers, get_global_name, get_levers
from navalsim_tools.pace.matches.match_spec import MatchSpec


@frozen
class LeverParameter:
    name: str
    current: float

    def apply_value(
        self, value: float, rules: Rules, specs: Sequence[MatchSpec]
    ) -> tuple[Rules, Sequence[MatchSpec]]:
        return apply_levers(rules, get_levers(rules) | {self.name: value}), specs


@frozen
class StatParameter:
    """A swept stat. Its values are multipliers, because each class and gun has its own base value."""

    stat: str
    side: str | None
    current: float = 1.0

    @property
    def name(self) -> str:
        return f"the multiplier of {self.stat}" + (f" for the {self.side.title()}" if self.side else "")

    def apply_value(
        self, value: float, rules: Rules, specs: Sequence[MatchSpec]
    ) -> tuple[Rules, Sequence[MatchSpec]]:
        modifier = Modifier(self.stat, multiply=value, source="the sweep")
        modifiers = tuple((side, modifier) for side in SIDES if self.side in (None, side))
        return rules, [evolve(spec, modifiers=modifiers) for spec in specs]


SweepParameter = LeverParameter | StatParameter


def parse_parameter(text: str, side: str | None, rules: Rules) -> SweepParameter:
    """Parse `text` as a stat, a lever (group optional), or one like `classes.brig.time_scales.reload`."""
    levers = get_levers(rules)
    global_names = [name for name in levers if name == get_global_name(name)]
    names = {name.partition(".")[2]: name for name in global_names} | {name: name for name in global_names}
    if "classes." in text.lower():
        names = {
            (full_name := f"classes.{key}.{name}"): full_name
            for key in rules.classes
            for name in global_names
        }
    name = match_choice(text, [*names, *rules.stats], "lever or stat")
    if name not in names:
        return StatParameter(name, side)
    if side:
        raise NavalsimError(f"--side: {names[name]} is a lever, which both sides share; sweep a stat instead")
    return LeverParameter(names[name], levers.get(names[name], levers[get_global_name(names[name])]))
