"""Tests of each clean-room rule. Forbidden words are built by concatenation, so this file passes too."""

import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from navalsim_core import data_folder
from navalsim_tools.cleanroom.cli import main

PRONOUN = "s" + "he"
SHIP = "Shan" + "non"
SHIP_OR_WORD = "Vic" + "tory"
GAME_WORDS = ["game", "rival", "example"][::-1]
"""A fictitious game whose hash is in words.json, so that the rule is tested without naming a real one."""


@pytest.fixture
def project(tmp_path):
    shutil.copytree(
        data_folder(), tmp_path / "project" / "data", ignore=shutil.ignore_patterns("pace", "schemas")
    )
    return tmp_path / "project"


@pytest.fixture
def reference(tmp_path):
    (tmp_path / "reference").mkdir()
    return tmp_path / "reference"


def run_cleanroom(project, *options):
    result = CliRunner().invoke(main, [str(project), *map(str, options)], catch_exceptions=False)
    return result.exit_code, result.output


def read_data(project, name):
    return json.loads((project / "data" / name).read_text(encoding="utf-8"))


def edit_data(project, name, mutate):
    document = read_data(project, name)
    mutate(document)
    (project / "data" / name).write_text(json.dumps(document), encoding="utf-8")


def test_built_in_data_passes(project):
    assert run_cleanroom(project)[0] == 0


@pytest.mark.parametrize(
    "text", [f"then {PRONOUN} wears", f"{PRONOUN.upper()}'s aback", f"test_{PRONOUN}_tacks"]
)
def test_gendered_pronoun_is_reported(project, text):
    (project / "notes.md").write_text(f"The other sheet is here.\r\n{text}\r\n", encoding="utf-8-sig")
    exit_code, output = run_cleanroom(project)
    assert exit_code == 1
    assert f"notes.md:2: pronoun: {PRONOUN}" in output
    assert "Hits: 1." in output


@pytest.mark.parametrize(
    "join", [" ".join, "_".join, "".join, "\n".join, lambda words: "-".join(words).upper()]
)
def test_other_game_name_is_reported_in_any_spelling_but_not_printed(project, join):
    (project / "notes.md").write_text(f"As in {join([word.title() for word in GAME_WORDS])}.")
    exit_code, output = run_cleanroom(project)
    assert exit_code == 1
    assert "notes.md:1: other-game" in output
    assert "rival" not in output.lower()


def test_hash_option_matches_reported_hash(project):
    (project / f"{'-'.join(GAME_WORDS)}.png").write_bytes(b"\0")
    assert (
        CliRunner().invoke(main, ["--hash", " ".join(GAME_WORDS)]).output.strip() in run_cleanroom(project)[1]
    )


@pytest.mark.parametrize("name", [SHIP, SHIP.lower(), SHIP_OR_WORD, "HM" + "S Unlisted"])
def test_real_ship_name_is_reported_outside_citation(project, name):
    (project / "hud.py").write_text(f'label = "{name}"')
    exit_code, output = run_cleanroom(project)
    assert exit_code == 1
    assert f"hud.py:1: real-ship: {name.lower()}" in output


def test_real_ship_name_passes_in_citation_or_as_common_noun(project):
    (project / "notes.md").write_text(
        f"{SHIP} had 46 guns ({SHIP.upper()}-B).\nThere is no {SHIP_OR_WORD.lower()}."
    )
    assert run_cleanroom(project)[0] == 0


def test_class_with_real_ship_name_is_reported(project):
    edit_data(project, "ships/frigate.json", lambda ship: ship.update(name=SHIP))
    assert "data/ships/frigate.json:1: real-ship" in run_cleanroom(project)[1]


def test_git_ignored_files_are_skipped(project):
    (project / ".gitignore").write_text("build/\n")
    (project / "build").mkdir()
    (project / "build" / "notes.md").write_text(PRONOUN)
    assert run_cleanroom(project)[0] == 0


@pytest.mark.parametrize("value", [40, {"base": 40}, {"base": 40, "source": "NOWHERE", "confidence": "H"}])
def test_value_requires_listed_source_or_mark(project, value):
    edit_data(project, "ships/brig.json", lambda ship: ship["stats"].update(beam_ft=value))
    exit_code, output = run_cleanroom(project)
    assert exit_code == 1
    assert "ships/brig.json: provenance" in output
    assert "beam_ft" in output


POLAR_VIOLATION = "data/polars/square.json: table: speed_shares[*]"


def downsample_table(fractions):
    return np.interp(np.linspace(0, 1, 9), np.linspace(0, 1, len(fractions)), fractions)


@pytest.mark.parametrize(
    "transform",
    [
        lambda fractions: fractions,
        lambda fractions: (13.7 * fractions).round(1),
        lambda fractions: (100 * fractions[::-1]).round(1),
        lambda fractions: 3 + 8 * fractions,
        lambda fractions: 2 * fractions[:-2],
        lambda fractions: np.r_[0, 0.1, 0.3, 5 * fractions],
        lambda fractions: 11 * downsample_table(fractions),
    ],
    ids=["exact", "rescaled and rounded", "reversed", "shifted", "an excerpt", "extended", "resampled"],
)
def test_transformed_copy_of_table_is_reported(project, reference, transform):
    fractions = np.array(read_data(project, "polars/square.json")["speed_shares"])
    rows = [{"angle": 5 * row, "knots": speed} for row, speed in enumerate(transform(fractions).tolist())]
    (reference / "theirs.json").write_text(json.dumps({"rows": rows}))
    exit_code, output = run_cleanroom(project, "--against", reference)
    assert exit_code == 1
    assert f"{POLAR_VIOLATION}: has the shape of rows[*].knots in the reference's theirs.json" in output


def test_field_across_files_matches_csv_column_in_other_units(project, reference):
    ships = ["brig", "frigate", "cutter", "first-rate", "seventy-four"]
    lengths_ft = [read_data(project, f"ships/{name}.json")["stats"]["length_ft"]["base"] for name in ships]
    rows = [f"{name},{0.3048 * length:.1f}" for name, length in zip(ships, lengths_ft, strict=True)]
    (reference / "ships.CSV").write_text("\r\n".join(["name,metres", *rows]), encoding="utf-8-sig")
    assert "data/ships/*: table: stats.length_ft.base" in run_cleanroom(project, "--against", reference)[1]


def test_unrelated_tables_are_not_reported(project, reference):
    tables = np.random.default_rng(0).uniform(1, 100, (200, 12))
    (reference / "theirs.json").write_text(
        json.dumps({"as drawn": tables.tolist(), "rising": np.sort(tables[:20]).tolist()})
    )
    assert ": table: " not in run_cleanroom(project, "--against", reference)[1]


def test_single_value_is_reported_if_distinctive_or_key_matches(project, reference):
    def set_stats(ship):
        ship["stats"]["beam_ft"] = {"base": 31.7, "mark": "tuning guess"}
        ship["stats"]["complement"] = {"base": 120, "mark": "tuning guess"}
        ship["stats"]["draught_ft"] = {"base": 12, "mark": "tuning guess"}

    edit_data(project, "ships/brig.json", set_stats)
    (project / "rule.py").write_text("\nDRAG = 0.4137")
    (reference / "theirs.js").write_text("const wide = 31.70, deep = 12, drag = 0.4137;")
    (reference / "theirs.json").write_text('{"Complement": 120}')
    output = run_cleanroom(project, "--against", reference)[1]
    assert "ships/brig.json: value: stats.beam_ft.base = 31.7" in output
    assert "ships/brig.json: value: stats.complement.base = 120" in output
    assert "rule.py:2: value: 0.4137" in output
    assert "draught_ft" not in output


def test_allowlist_entry_suppresses_violation_until_value_changes(project, reference):
    def set_beam(beam_ft):
        edit_data(project, "ships/brig.json", lambda ship: ship["stats"]["beam_ft"].update(base=beam_ft))

    set_beam(31.25)
    (reference / "theirs.txt").write_text("31.25")
    entry = " Value | data/ships/brig.json | stats.beam_ft.base = 31.25 | steel \r\n"
    (project / "cleanroom-accepted.txt").write_text(f"# why\r\n\r\n{entry}", encoding="utf-8-sig", newline="")
    assert run_cleanroom(project, "--against", reference)[0] == run_cleanroom(project)[0] == 0

    set_beam(31.75)
    for exit_code, output in (run_cleanroom(project), run_cleanroom(project, "--against", reference)):
        assert exit_code == 1
        assert "cleanroom-accepted.txt:3: stale" in output


def test_allowlist_entry_is_stale_after_word_is_removed(project):
    (project / "cleanroom-accepted.txt").write_text(f"real-ship | notes.md | {SHIP} | STEEL")
    (project / "notes.md").write_text(SHIP)
    assert run_cleanroom(project)[0] == 0
    (project / "notes.md").unlink()
    assert "cleanroom-accepted.txt:1: stale" in run_cleanroom(project)[1]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("value | rule.py | 1.234", "write an entry as"),
        ("value | rule.py | 1.234 | HEARSAY", "is not in sources.json"),
        ("other-game | notes.md | 00 | STEEL", "RULE must be one of"),
    ],
)
def test_invalid_allowlist_entry_prints_one_line_error(project, entry, message):
    (project / "cleanroom-accepted.txt").write_text(entry)
    exit_code, output = run_cleanroom(project)
    assert (exit_code, output.count("\n")) == (1, 1)
    assert "cleanroom-accepted.txt:1" in output
    assert message in output


def test_empty_or_malformed_reference_fails(project, reference):
    assert "contains no text files" in run_cleanroom(project, "--against", reference)[1]
    (reference / "theirs.json").write_text("[1, 2,")
    assert "theirs.json: is not JSON" in run_cleanroom(project, "--against", reference)[1]


@pytest.mark.parametrize("name", ["", "one two three four five six seven"])
def test_hash_option_rejects_empty_or_overlong_name(project, name):
    exit_code, output = run_cleanroom(project, "--hash", name)
    assert exit_code == 1
    assert "1 to 6 words" in output


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ";"), ("a.tsv", "\t"), ("a.pol", "\t")])
def test_polar_is_detected_in_routing_file_formats(project, reference, name, delimiter):
    fractions = read_data(project, "polars/square.json")["speed_shares"]
    rows = [f"{row}{delimiter}{12 * fraction:.2f}" for row, fraction in enumerate(fractions)]
    (reference / name).write_text("\n".join([f"TWA{delimiter}20", *rows]))
    assert POLAR_VIOLATION in run_cleanroom(project, "--against", reference)[1]


def test_malformed_csv_error_names_file(project, reference):
    (reference / "theirs.csv").write_text('"' + "1,2\n" * 50_000)
    assert "theirs.csv: is not a table" in run_cleanroom(project, "--against", reference)[1]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "cp1252"])
def test_text_is_decoded_in_common_encodings(project, encoding):
    (project / "notes.md").write_text(f"Then {PRONOUN[:-1]}é wears.", encoding=encoding)
    assert f"notes.md:1: pronoun: {PRONOUN}" in run_cleanroom(project)[1]


def test_undecodable_file_is_reported(project):
    (project / "notes.md").write_text(f"Then {PRONOUN} wears.", encoding="utf-16-le")
    exit_code, output = run_cleanroom(project)
    assert (exit_code, output.startswith("notes.md: unreadable")) == (1, True)


def test_every_data_directory_is_checked(project, tmp_path):
    directories = [tmp_path / name / "mod" for name in "ab"]
    for directory in directories:
        directory.mkdir(parents=True)
        (directory / "levers.json").write_text(json.dumps({"format": 1, "note": f"Then {PRONOUN} wears."}))
    assert "Hits: 2." in run_cleanroom(project, "--data", directories[0], "--data", directories[1])[1]


def test_extended_values_require_provenance(project):
    edit_data(project, "extended/hits.json", lambda document: document["stats"]["chain_tear"].pop("mark"))
    exit_code, output = run_cleanroom(project)
    assert (exit_code, "chain_tear" in output) == (1, True)
