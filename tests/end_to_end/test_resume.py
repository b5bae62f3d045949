import json
import signal
import sys

import pytest

from tests.end_to_end.loopback import wait_until

CHECK = "check", ".", "--games", "2x3", "--out", "out"
RESUME = "check", "--resume", "--out", "out"
UNDRAWN = "import harness.report; harness.report.render = lambda *results: {}"
"""Spares a test that does not look at the report the time of drawing it."""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")


def held_in_mid_run(project, **how):
    project.add("a", "z")
    project.add("b", wrong=True)
    project.hold("z", "2x3", **how)
    judge = project.start(*CHECK)
    wait_until(lambda: project.notes("z", "2x3") and project.journalled('"verdict"') == 2)
    return judge


def test_a_killed_run_leaves_nothing_behind_and_resumes_without_redoing_work(project):
    held_in_mid_run(project, in_compiled_code=True).kill()
    project.await_no_workers()
    project.release()
    project.forget()
    resumed = project.run(*RESUME, status=1, before=UNDRAWN)
    assert project.verdicts() == {("a", "2x3"): "correct", ("b", "2x3"): "wrong", ("z", "2x3"): "correct"}
    assert {note["name"] for note in project.notes()} == {"z"}
    assert "kept 2 " in resumed.stderr
    project.await_no_workers()


def test_a_run_killed_while_loading_is_the_one_resumed_and_the_earlier_run_is_kept(project):
    project.add("a", "z")
    project.call("check", "a.py", "--games", "2x2", "--out", "out")
    earlier = project.results()
    project.hold("z", "load")
    judge = project.start(*CHECK)
    wait_until(lambda: project.notes("z") and project.journalled('"value": "') == 2)  # a's file, once in each run
    judge.kill()
    assert project.results() == earlier
    project.await_no_workers()
    project.release()
    project.forget()
    project.call(*RESUME)
    assert project.verdicts() == {("a", "2x3"): "correct", ("z", "2x3"): "correct"}
    assert len(project.notes("a", "load")) == len(project.notes("a", "2x3")), "a was loaded only to be verified"
    assert [json.loads(file.read_text()) for file in project.folder.glob("out/previous/*/results.json")] == [earlier]


@posix_only
@pytest.mark.parametrize("presses", [[signal.SIGINT, signal.SIGINT], [signal.SIGTERM]])
def test_an_interrupted_run_reports_what_it_finished(project, presses):
    judge = held_in_mid_run(project)
    for number in presses:
        judge.send_signal(number)
    stopped = project.finish(judge, 130)
    assert "mnk-harness check --resume --out out" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert project.results()["partial"]
    assert project.verdicts() == {("a", "2x3"): "correct", ("b", "2x3"): "wrong"}
    project.await_no_workers()


@posix_only
def test_a_second_ctrl_c_does_not_stop_the_results_being_saved(project):
    project.add("a")
    press_twice = """
import signal
from harness.run import pipeline, verifying
verify, machine = verifying.verify, pipeline.this_machine
verifying.verify = lambda *args, **options: (verify(*args, **options), signal.raise_signal(signal.SIGINT))
pipeline.this_machine = lambda: signal.raise_signal(signal.SIGINT) or machine()
"""
    project.run(*CHECK, status=130, before=press_twice)
    assert project.verdicts() == {("a", "2x3"): "correct"}
    assert "partial" in (project.folder / "out" / "index.html").read_text()


@pytest.mark.parametrize(("failure", "status"), [("KeyboardInterrupt", 130), ("MemoryError", 1)])
def test_the_results_outlive_a_failure_to_draw_them(project, failure, status):
    project.add("a")
    failing = f"import harness.report\ndef render(*results): raise {failure}\nharness.report.render = render"
    assert "mnk-harness report out" in project.run(*CHECK, status=status, before=failing).stderr
    assert project.verdicts() == {("a", "2x3"): "correct"}


def test_a_changed_source_is_verified_again_and_each_game_it_plays_is_timed_again_whole(project):
    project.add("a", "b")
    only_2x2 = "\n    supports = classmethod(lambda cls, game: game.name == '2x2')\n"
    source = (project.folder / "b.py").read_text() + only_2x2
    (project.folder / "b.py").write_text(source)
    project.call("compare", ".", "--only", "a", "b", "--games", "2x2", "2x3", "--quick", "--out", "out")
    before = {(row["strategy"], row["game"]): row for row in project.results()["results"]}
    (project.folder / "b.py").write_text(source.replace("lines[0:]", "lines[:0]"))
    project.forget()
    project.call("compare", "--resume", "--out", "out")
    after = {(row["strategy"], row["game"]): row for row in project.results()["results"]}
    assert (before["b", "2x2"]["verdict"], after["b", "2x2"]["verdict"]) == ("correct", "wrong")
    assert before["a", "2x2"]["samples"] != after["a", "2x2"]["samples"]
    assert after["b", "2x2"]["samples"] not in ([], before["b", "2x2"]["samples"])
    assert before["a", "2x3"]["samples"] == after["a", "2x3"]["samples"] != []
    assert not project.notes("a", "2x3")


def test_a_changed_module_beside_the_file_counts_as_a_changed_source(project):
    project.add("a")
    file = project.folder / "a.py"
    file.write_text("from rules import SKIPPED" + file.read_text().replace("lines[0:]", "lines[SKIPPED:]"))
    (project.folder / "rules.py").write_text("SKIPPED = 0")
    project.call(*CHECK)
    (project.folder / "rules.py").write_text("SKIPPED = 1")
    project.call(*RESUME, status=1)
    assert project.verdicts() == {("a", "2x3"): "wrong"}


def test_a_changed_module_that_no_import_statement_shows_is_verified_and_timed_again(project):
    project.add("a")
    file, rules = project.folder / "a.py", project.folder / "lib" / "rules.py"
    hidden = f"import sys; sys.path.insert(0, {str(rules.parent)!r}); from rules import SKIPPED"
    file.write_text(hidden + file.read_text().replace("lines[0:]", "lines[SKIPPED:]"))
    rules.parent.mkdir()
    rules.write_text("SKIPPED = 0")
    project.call("compare", "a.py", "--only", "a", "--games", "2x2", "--quick", "--out", "out")
    rules.write_text("SKIPPED = 1")
    assert "kept 0 " in project.call("compare", "--resume", "--out", "out").stderr
    assert project.verdicts() == {("a", "2x2"): "wrong"}


def test_changed_positions_are_measured_again(project):
    positions = project.folder / "positions.txt"
    positions.write_text("X./..\n")
    options = "--only", "base3", "--games", "2x2", "--positions", positions.name, "--out", "out"
    project.call("check", *options)
    positions.write_text("X./..\nXO/..\n")
    project.call(*RESUME)
    assert project.results()["results"][0]["encoding"]["positions"] == 2


def test_options_given_on_resuming_replace_the_earlier_ones_from_then_on(project):
    project.add("a")
    project.call(*CHECK, "--seed", "5", "--timeout", "9")
    project.call(*RESUME, "--seed", "0", "--games", "2x2")
    assert "no strategy is called" in project.call(*RESUME, "--only", "nobody", status=2).stderr
    project.forget()
    project.call(*RESUME)
    settings = project.results()["settings"]
    assert (settings["seed"], settings["timeout"], project.verdicts()) == (0, 9, {("a", "2x2"): "correct"})
    assert not project.notes()


def test_work_on_a_damaged_line_of_the_journal_is_done_again(project):
    project.add("a", wrong=True)
    project.call(*CHECK, status=1)
    journal = project.folder / "out" / ".journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b'"wrong"', b'"correct"') + b'\n\xff\0\n{"key": "cut sh')
    assert "damaged lines (3)" in project.call(*RESUME, status=1).stderr
    assert project.verdicts() == {("a", "2x3"): "wrong"}


@pytest.mark.parametrize(
    ("journal", "message"),
    [
        (None, "there is no run to resume in out"),
        ("", "is damaged"),
        ('{"format": 1, "arguments": 3}', "is damaged"),
        ('{"format": 2}', "newer format"),
        ('{"format": 1, "arguments": ["compare"], "directory": ""}', "not one of check, but of compare"),
    ],
)
def test_a_run_that_cannot_be_resumed_gets_one_message(project, journal, message):
    if journal is not None:
        (project.folder / "out").mkdir()
        (project.folder / "out" / ".journal.jsonl").write_text(journal)
    [line] = project.call(*RESUME, status=2).stderr.splitlines()
    assert message in line


def test_a_second_run_aimed_at_the_folder_is_refused_and_harms_nothing(project):
    judge = held_in_mid_run(project)
    for args in CHECK, RESUME:
        assert "another run is writing to out" in project.call(*args, status=2).stderr
    project.release()
    project.finish(judge, 1)
    assert len(project.verdicts()) == 3
    assert not (project.folder / "out" / "previous").exists()


def test_a_usage_error_leaves_the_earlier_run_in_place(project):
    def contents():
        return {file: file.read_bytes() for file in (project.folder / "out").iterdir()}

    project.add("a")
    project.call(*CHECK)
    earlier = contents()
    for mistake in ["missing.py"], ["--only", "nobody"], ["--games", "900x900k400"], ["--scheduler", ""]:
        project.call("check", "a.py", "--out", "out", *mistake, status=2)
        assert contents() == earlier


def test_an_out_that_cannot_be_written_is_refused_before_any_work(project):
    project.add("a")
    assert "a.py is a file, not a folder" in project.call("check", ".", "--out", "a.py/out", status=2).stderr
    assert not project.notes()
