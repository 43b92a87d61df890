"""Each generated file matches the current output of its script."""

import runpy
from pathlib import Path

import pytest

SCRIPTS = sorted((Path(__file__).parents[1] / "scripts" / "docs").glob("[a-z]*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_generated_file_is_up_to_date(script, monkeypatch):
    monkeypatch.syspath_prepend(script.parent)
    script_globals = runpy.run_path(str(script))
    assert script_globals["PATH"].read_text(encoding="utf-8") == script_globals["generate_text"](), (
        "remake it with `nox -s docs`"
    )
