import json
import re

import pytest

from navalsim_tools.testing.pace import QUICK_OPTIONS, make_guess, run_pace, write_data


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """Two report paths. The second has a slower reload, and an even slower one for cutters."""
    directory = tmp_path_factory.mktemp("reports")
    cutters = {"cutter": {"time_scales": {"reload": make_guess(0.4)}}}
    for name, reload, classes in (("before", 0.2, {}), ("after", 0.3, cutters)):
        data = write_data(
            directory / name, "levers.json", time_scales={"reload": make_guess(reload)}, classes=classes
        )
        run_pace("run", *QUICK_OPTIONS, "--data", data, "--json", directory / f"{name}.json")
    return directory / "before.json", directory / "after.json"


def test_changes_are_percentages_and_only_changed_levers_are_highlighted(reports, tmp_path):
    printed = run_pace("compare", *reports, "--html", tmp_path / "page.html").output
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert dict(re.findall(r'"marked">\s*<th>([\w.]+).*<td>(.*%)<td>moved', page)) == {
        "classes.cutter.time_scales.reload": "+100.0%",
        "time_scales.reload": "+50.0%",
    }
    assert re.search(r'"still">\s*<th>accuracy.dispersion', page)

    before, after = (
        json.loads(path.read_text())["scenarios"]["close"]["duration_s"]["value"] for path in reports
    )
    change = re.escape(f"{100 * (after / before - 1):+.1f}%")
    assert re.search(rf"Duration .* {change} ", printed)
    assert re.search(rf"Duration\s*<td>.*<td>{change}", page)
    assert re.search(r"^time_scales.reload +0.2 +0.3 +\+50.0%", printed, re.MULTILINE)


def test_compare_with_data_directory_matches_compare_with_report(reports):
    before, after = reports
    result = run_pace("compare", before, after.with_suffix(""), "--jobs", 1)
    assert (result.exit_code, result.output) == (0, run_pace("compare", before, after).output)


def test_comparison_html_escapes_user_text(reports, tmp_path):
    edited_path = tmp_path / "a&amp;b.json"
    edited_path.write_text(reports[1].read_text().replace('"time_scales.reload"', '"<script>"'))
    run_pace("compare", reports[0], edited_path, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert "a&amp;amp;b.json" in page


def test_html_output_cannot_overwrite_report(reports):
    result = run_pace("compare", *reports, "--html", reports[1])
    assert (result.exit_code, "is one of this command's inputs" in result.output) == (1, True)
