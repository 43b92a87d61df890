"""The repository's layout follows the specification."""

import ast
from pathlib import Path

from navalsim_core import units

ROOT = Path(__file__).parents[1]
MODULES = sorted(ROOT.glob("packages/*/src/**/*.py"))


def test_no_module_exceeds_400_lines():
    assert [path.name for path in MODULES if len(path.read_bytes().splitlines()) > 400] == []


def test_only_one_module_converts_period_units():
    factors = {units.INCH_M, units.FOOT_M, units.YARD_M, units.POUND_KG, round(3600 * units.KNOT_MS)}
    module_names = {
        path.name
        for path in MODULES
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and node.value in factors and not path.stem.endswith("_test")
    }
    assert module_names == {"units.py"}


def test_each_scene_image_or_video_has_a_scene_file():
    assert [path.name for path in ROOT.glob("scenes/*") if not path.with_suffix(".toml").exists()] == []


def test_docs_contains_only_markdown_and_images():
    assert {path.suffix for path in ROOT.glob("docs/**/*.*")} <= {".md", ".jpg", ".png"}
