from functools import partial

import pytest

from legged_bench import report
from legged_bench.figures import ALWAYS, Case, Result, Section, Target
from legged_bench.runner import measure
from legged_bench.sections import locomotion
from legged_model.errors import InputError


def test_trials_run_in_workers_and_a_miss_is_marked():
    case = Case(
        "crawl",
        partial(locomotion.static_gait, "quadruped", "crawl"),
        {"least static margin (L)": Target(low=5)},
    )
    section, ticks = Section("one", "One", "How.", [case]), []
    results = measure(section, seeds=1, jobs=1, advance=lambda: ticks.append(1))
    assert 0 < results[0].values("least static margin (L)")[0] < 1 and ticks == [1]
    assert "≥ 5 **missed**" in report.section_text(section, results)


def test_measuring_one_section_keeps_the_others(tmp_path):
    case = Case("a case", print, {"holds": ALWAYS})
    for name, held in (("second", True), ("first", True), ("second", False)):
        results = [Result(case, [{"holds": True}, {"holds": held}])]
        report.write_section(
            tmp_path, ["first", "second"], Section(name, name, "", [case]), results
        )
    sections = report.read_page(tmp_path)
    assert list(sections) == ["first", "second"]
    assert "2 of 2 | all |" in sections["first"] and "1 of 2 | all **missed**" in sections["second"]


def test_someone_elses_page_is_not_overwritten(tmp_path):
    (tmp_path / "figures.md").write_text("# Mine\n")
    with pytest.raises(InputError, match="another --output"):
        report.read_page(tmp_path)
