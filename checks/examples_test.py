"""Programs that follow the manual keep working: examples/, and the code in every page and core docstring."""

import doctest
import importlib
import pkgutil
import re
import runpy
import shlex
import shutil
import sys
from importlib.metadata import entry_points
from pathlib import Path

import gymnasium
import pytest

import navalsim_core
from navalsim_core import Battle, Scene, load_captain, load_rules
from navalsim_core.env import gym_env, parallel_env

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
NEEDS_PYTORCH = EXAMPLES / "train.py"  # rl_integration.py runs it
MANUAL = "docs/programming.md"
HAS_PETTINGZOO = sys.version_info < (3, 15)
PAGES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("README.md", "packages/*/README.md", "docs/**/*.md")
    for path in ROOT.glob(pattern)
)
NEEDS_ROOM = EXAMPLES / "bots" / "gunner.py"  # room's multiplayer_test.py runs it

# A pattern that each example's output must match. The numbers may change with tuning.
EXPECTED_OUTPUT = {
    "duel": r"has struck: it lost \d+ of 330 men",
    "fork": r"wear: \d+ s to come round, -\d+ m to windward",
    "new_class": r"against the frigate, it wins \d+ of 10",
    "officer": r"×0.8: gunner",
    "own_captain": r"seed 4: (won|lost|drew) at",
    "scores": r"Squadron-v1 \| \d",
    "sweep": r"reload at  40% of its historical time",
    "track": r"\d+ fixes and \d+ events",
}


@pytest.fixture(autouse=True)
def temporary_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")


@pytest.mark.parametrize(
    "script", sorted({*EXAMPLES.rglob("*.py")} - {NEEDS_PYTORCH, NEEDS_ROOM}), ids=lambda path: path.stem
)
def test_example_script_runs(script, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [str(script), "1"])  # one match per score
    runpy.run_path(str(script), run_name="__main__")
    assert re.search(EXPECTED_OUTPUT[script.stem], capsys.readouterr().out)
    assert any(f"examples/{script.name}" in (ROOT / page).read_text("utf-8") for page in PAGES)


def test_example_captain_works_as_environment_opponent():
    captain = load_captain(f"{EXAMPLES / 'own_captain.py'}:captain")
    env = gymnasium.make("navalsim/Duel-Easy-v1", opponent=captain, decision_s=10)
    env.reset(seed=0)
    while not any(env.step([0] * 8)[2:4]):
        pass
    assert env.unwrapped.battle.snapshot().ships[1].tally.shots > 0


def extract_code_blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("page", [page for page in PAGES if extract_code_blocks(page, "python")])
def test_python_blocks_of_page_run_in_order(page):
    shutil.copytree(EXAMPLES, "examples")
    code = [
        block
        for block in extract_code_blocks(page, "python")
        if HAS_PETTINGZOO or "parallel_env(" not in block
    ]
    exec(compile("\n".join(code), page, "exec"), {})


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_example_scene_runs_with_the_data_directory_of_the_same_name(path):
    scene = Scene.load(path, load_rules(path.with_suffix("")))
    battle = Battle.replay(scene)
    battle.run(seconds=scene.duration_s)
    assert path.stem in [ship.ship_class for ship in battle.snapshot().ships]


@pytest.mark.parametrize("page", [page for page in PAGES if extract_code_blocks(page, "sh")])
def test_shell_examples_use_existing_commands_and_options(page, monkeypatch, capsys):
    for line in "".join(extract_code_blocks(page, "sh")).replace("\\\n", " ").splitlines():
        if line.startswith("navalsim"):
            program, *arguments = shlex.split(line, comments=True)
            monkeypatch.setattr("sys.argv", [program, *filter(str.isalpha, arguments[:1]), "--help"])
            with pytest.raises(SystemExit, match=r"^0$"):
                entry_points(group="console_scripts")[program].load()()
            options = set(re.findall(r"--[\w-]+", capsys.readouterr().out))
            assert {word.partition("=")[0] for word in arguments if word.startswith("--")} <= options, line


def test_manual_links_every_example_data_file():
    page = (ROOT / MANUAL).read_text("utf-8")
    assert all(path.relative_to(ROOT).as_posix() in page for path in EXAMPLES.glob("sloop/**/*.json"))


def test_manual_lists_every_observation_field():
    env = gym_env("navalsim://battle?crown=brig:player&cabal=brig&rules=extended")
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / MANUAL).read_text("utf-8"), re.MULTILINE)
    documented = " ".join(re.findall(r"`(\w+)`", " ".join(rows)))
    for prefix in ("", "port.", "enemy0.", "extended.own.", "extended.own.mast0.", "extended.own.port."):
        fields = [re.fullmatch(rf"{prefix}(\w+)", name) for name in env.observation_names]
        assert " ".join(field[1] for field in fields if field) in documented


def test_core_doctests_pass():
    modules = pkgutil.walk_packages(navalsim_core.__path__, "navalsim_core.")
    names = [
        "navalsim_core",
        *(module.name for module in modules if not module.name.endswith(("_test", "conftest"))),
    ]
    if not HAS_PETTINGZOO:
        names.remove(parallel_env.__module__)
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
