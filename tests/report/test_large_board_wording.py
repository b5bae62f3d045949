"""What a reader is told about a board that is too large to solve, and the commands that they are given."""

import shlex
from dataclasses import replace

import pytest

from harness import cli
from harness.cli.running import _repeatable
from harness.games.notation import parse_record
from harness.report.content import playing
from harness.report.content.leaderboard import Leaderboard
from harness.report.formats.terminal.comparison import comparison_text
from harness.report.tournament import sentences
from harness.results import Counterexample, Interval, Miss, Score, Skill
from harness.stats import sprt
from harness.system import console
from harness.terms import Verdict
from strategies import Game
from tests.report.records import SELECT, checked, row
from tests.report.test_strength import rated


@pytest.mark.parametrize(
    "typed",
    [
        "tournament 9X9k5 new.py --against old.py --sprt --out t",
        "tournament --quick 9x9k5 --only rules --out t new.py old.py --against old.py",
        "compare --only rules --out t new.py --games 3x3 9x9k5",
    ],
)
def test_the_command_in_the_footer_means_what_was_typed(typed):
    args = cli.parse(words := shlex.split(typed))
    again = cli.parse([words[0], *_repeatable(args)])
    assert vars(again) | {"out": args.out, "words": words} == vars(args)


@pytest.mark.parametrize("result", ["1-0", "0-1", "1/2-1/2", "½–½", "*"])
def test_a_record_may_end_with_its_result(result):
    assert parse_record(Game.parse("9x9k5"), f"1. e5 e6 2. f5 {result}").history == [40, 31, 41]


def test_numbers_joined_by_dashes_are_still_moves():
    assert parse_record(Game.parse("3x3"), "4-8 1-0").history == [4, 8, 1, 0]


def test_brief_output_names_the_moves_that_are_proved_to_win(capsys, monkeypatch):
    monkeypatch.setattr("harness.truth.mnk.proofs.WORK", 1000)
    assert cli.main(shlex.split("solve 9x9k5 --brief --moves a5 a1 b5 b2 c5 i1 d5 i9")) == 0
    assert "40" in capsys.readouterr().out.split()[2:]


def test_the_terminal_shows_skills_and_a_lettered_position_of_the_larger_board():
    example = Counterexample((0, 2), "", (3, 6, 8), 4)
    small = row("mine", "3x3", task=SELECT, source="mine.py", verdict=Verdict.WRONG, counterexample=example)
    skills = (Skill(name="quiet attack", positions=24, answered=24, right=19, missed=Miss((112, 0), (1, 2, 3, 4), 5)),)
    large = rated("mine", 1400, 1, source="mine.py", verdict=Verdict.WRONG, skills=skills)
    text = comparison_text(Leaderboard(checked(small, large, command="compare")), 80).plain
    for part in "19/24", "one of b15", "mnk-harness solve 15x15k5 --moves h8 a15":
        assert part in " ".join(text.split())


def test_the_ladder_is_the_reference_for_a_rating():
    scores = (Score("random", 4, 0, 0, Interval(-300, -400, -200)), Score("deep", 0, 1, 3, Interval(1500, 1400, 1600)))
    leaderboard = Leaderboard(checked(replace(rated("mine", 1400, 1), scores=scores), command="compare"))
    [contest] = leaderboard.played_contests
    assert playing.strength_chart(leaderboard, contest).references == {"random": -300, "deep": 1500}
    assert "1 player with a higher rating" in playing.standing(contest.entry_of("mine"))


def test_an_undecided_test_is_not_shown_at_its_bound():
    test = sprt.start(0, 50)
    assert "ratio is +2.93." in sentences.progress(replace(test, llr=test.bound - 1e-4))


def test_an_estimate_that_has_run_out_is_not_repeated(capsys, monkeypatch):
    times = iter([0, 90, 120])
    monkeypatch.setattr(console, "time", type("Clock", (), {"monotonic": lambda: next(times)}))
    with console._shown_progress("Work", 100) as advance:
        advance(90)
        advance(1)
    assert capsys.readouterr().err.splitlines() == ["Work: 90%, about 10 s left", "Work: 91%, 120 s so far"]
