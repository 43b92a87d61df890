"""Write docs/reference/ranges.md: the simulation's range tables beside the historical ones."""

from _pages import REFERENCE, format_row, write_page

from navalsim_core import SHOTS, Battle, Setup, ShipSetup, load_rules, trajectory
from navalsim_core.units import INCH_M, YARD_M

PATH = REFERENCE / "ranges.md"
ELEVATIONS_DEG = range(6)

# Yards at 0° to 5°, by the keys of data/sources.json.
HISTORICAL_RANGES_YD = {
    (32, "long"): ("USN1866", (360, 760, 1150, 1440, 1710, 1930)),
    (24, "long"): ("DOUGLAS", (None, 661, 847, 1213, 1472, 1590)),
    (12, "long"): ("DOUGLAS", (None, 700, 913, 1189, 1400, 1580)),
    (9, "long"): ("DOUGLAS", (None, 683, 900, 1200, 1400, 1622)),
    (68, "carronade"): ("DUANE", (450, 650, 890, 1000, 1100, 1280)),
    (32, "carronade"): ("DUANE", (330, 560, 830, 900, 970, 1087)),
    (24, "carronade"): ("DUANE", (300, 500, 780, 870, 920, 1050)),
    (12, "carronade"): ("DUANE", (230, 400, 690, 740, 810, 870)),
}

TEMPLATE = """\
# Range tables

<!-- Made by scripts/docs/ranges.py; remake it with `nox -s docs`. -->

Yards to the first graze on flat water, from a muzzle 8 ft up, by `navalsim_core.trajectory`. The 0°
column is what this manual calls **point-blank**: the first graze of a ball fired level. A period row
follows where one is known, with the simulation's difference from it. Source keys are in
`data/sources.json`.

| Gun | Ball, in | {elevations} |
|---|---|{rule}
{rows}

## Where they differ

- **The long 32** is the best-measured gun, and the one the drag curve was checked against.
- **The other long guns** come from one secondary table whose steps are uneven. The 24's row is for a
  6 lb charge, a quarter of its shot's weight.
- **Carronades** match at 5°, which their muzzle speeds were set to do, and fall short of the 1798 trials
  at low elevations. No one muzzle speed fits a whole row of those trials: their point-blank ranges
  would need over 1,300 ft/s. Douglas (1829) gives the 24-pounder carronade a point-blank range of about
  218 yd, against the trials' 300.

## Greatest range in play

A gun fires only as far as its greatest elevation carries a ball before it falls back to the muzzle's
height.

| Gun | Yards |
|---|---|
{reaches}

## Kinds of shot

Under [the Extended rules](../extended.md#shot), by `Snapshot.reach`. Each cell has the yards at which 50% and
20% of a broadside hit a ship of the same class, which the rings show, and then the greatest range of any gun.
For chain the hits are on the rig.

| Class | Round | Chain | Double |
|---|---|---|---|
{shot_rows}
"""


def format_label(pounds: float, kind: str) -> str:
    return f"Long {pounds:g}" if kind == "long" else f"{pounds:g} carronade"


def format_rows(pounds: int, kind: str) -> list[str]:
    paths = [trajectory(pounds, elevation, kind=kind) for elevation in ELEVATIONS_DEG]
    simulated_yd = [path.range_m / YARD_M for path in paths]
    label, diameter_in = f"**{format_label(pounds, kind)}**", paths[0].diameter_m / INCH_M
    lines = [format_row(label, f"{diameter_in:.2f}", *(f"{yd:,.0f}" for yd in simulated_yd))]
    if (pounds, kind) in HISTORICAL_RANGES_YD:
        source, historical_yd = HISTORICAL_RANGES_YD[pounds, kind]
        cells = [
            f"{yd:,} ({simulated / yd - 1:+.0%})" if yd else ""
            for simulated, yd in zip(simulated_yd, historical_yd, strict=True)
        ]
        lines.append(format_row(source, "", *cells))
    return lines


def format_shot_rows() -> list[str]:
    ships = [ShipSetup(key, "crown") for key in load_rules(ruleset="extended").classes]
    snapshot, rows = Battle(Setup(ships, ruleset="extended")).snapshot(), []
    for ship in snapshot.ships:
        reaches = [snapshot.reach(ship.index, shot) for shot in SHOTS]
        ranges_m = [(reach.close_m, reach.worthwhile_m, reach.greatest_m) for reach in reaches]
        cells = (" / ".join(f"{range_m / YARD_M:,.0f}" for range_m in cell) for cell in ranges_m)
        rows.append(format_row(ship.particulars.label, *cells))
    return rows


def generate_text() -> str:
    rules = load_rules()
    kinds = rules.data()["guns"]["kinds"]
    calibres = [(int(pounds), kind) for kind in kinds for pounds in kinds[kind]["calibres"]]
    snapshot = Battle(Setup([ShipSetup(key, "crown") for key in rules.classes])).snapshot()
    mounts = [(gun.pounds, gun.kind) for ship in snapshot.ships for gun in ship.particulars.guns]
    max_range_m = dict(zip(mounts, snapshot.guns.max_range_m, strict=True))
    return TEMPLATE.format(
        elevations=" | ".join(f"{elevation}°" for elevation in ELEVATIONS_DEG),
        rule="---|" * len(ELEVATIONS_DEG),
        rows="\n".join(row for calibre in calibres for row in format_rows(*calibre)),
        shot_rows="\n".join(format_shot_rows()),
        reaches="\n".join(
            f"| {format_label(*calibre)} | {max_range_m[calibre] / YARD_M:,.0f} |"
            for calibre in calibres
            if calibre in max_range_m
        ),
    )


if __name__ == "__main__":
    write_page(PATH, generate_text())
