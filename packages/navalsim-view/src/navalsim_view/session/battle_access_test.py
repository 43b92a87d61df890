import ast
from pathlib import Path


def test_only_session_package_references_battle():
    """Complements import-linter: no other package may use the `Battle` class or a `.battle` attribute."""
    package = Path(__file__).parents[1]
    source_paths = [path for path in package.rglob("*.py") if not path.stem.endswith(("_test", "conftest"))]
    referencing_packages = {
        path.relative_to(package).parts[0]
        for path in source_paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if {"Battle", "battle"} & {getattr(node, "name", None), getattr(node, "attr", None)}
    }
    assert referencing_packages == {"session", "testing"}
