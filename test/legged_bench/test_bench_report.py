from functools import partial

import pytest

from legged_bench import report
from legged_bench.figures import ALWAYS, Case, Result, Section, Target, measure
from legged_bench.sections import locomotion
from legged_bench.trials.robots import named_robot
from legged_gait.limits.legs import speed_limits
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


def test_a_share_runs_the_seeds_that_it_names_and_is_not_judged_on_fewer():
    case = Case("maze", print, {"holds": Target(low=0.9, seeds=10)})
    section = Section("one", "One", "How.", [case])
    assert case.seed_count(2) == 10

    def text(held, failed):
        figures = [{"holds": True}] * held + [{"holds": False}] * failed
        return report.section_text(section, [Result(case, figures)])

    assert "| maze | 10 | holds | 9 of 10 | 9 of 10 |" in text(9, 1)
    assert "8 of 10 | 9 of 10 **missed**" in text(8, 2)
    assert "2 of 2 | 9 of 10 **not judged" in text(2, 0)


def test_the_speed_table_gives_the_speed_reached_and_not_a_clamped_command(monkeypatch):
    robot = named_robot("spider")
    top = speed_limits(robot)[0]
    monkeypatch.setattr(locomotion, "LADDER", ((1.15 * top / robot.speed_scale) ** 2,))
    figures = locomotion.speed_ladder("spider", 0)
    reached = figures["speed reached (m/s)"]
    assert reached == pytest.approx(top, rel=0.08)
    assert figures[locomotion.FROUDE] == pytest.approx(reached**2 / (9.81 * robot.leg_length))
