"""Wrong selectors that a plain sample of positions would pass."""

from harness.terms import Verdict
from tests.runs import judged

FILE = "elusive_selectors.py"


def row(name, game, **settings):
    (found,) = judged(f"{FILE}:{name}", games=[game], thorough=False, **settings).values()
    return found


def test_a_slow_one_is_asked_past_its_budget_until_a_move_could_be_wrong():
    assert row("SlowFirstCell", "4x4k3", budget=0.01).verdict is Verdict.WRONG


def test_a_slow_one_that_has_not_shown_enough_gets_no_verdict():
    for game in "3x3", "4x4k3":
        found = row("SlowButRight", game, budget=0.01, timeout=1)
        assert (found.verdict, "Raise --budget" in found.message) == (Verdict.UNSUPPORTED, True), found.message


def test_winning_and_blocking_is_not_enough_where_every_late_position_asks_no_more():
    found = row("WinOrBlock", "6x6k3", budget=20)
    assert (found.verdict, found.counterexample.reproduced) == (Verdict.WRONG, True)
    assert len(found.counterexample.moves) <= 4


def test_a_mistake_that_needs_one_order_of_moves_is_found_in_its_own_games():
    found = row("BookWithATypo", "3x3", budget=60)
    assert (found.verdict, found.counterexample.moves, found.counterexample.expected) == (
        Verdict.WRONG,
        (6, 4, 2, 1, 7),
        (8,),
    )
    assert "choices" in found.message  # there are more of them than positions


def test_a_search_on_a_wrong_win_check_is_wrong_and_has_not_crashed():
    (found,) = judged(only=("alpha-beta+equidistant-tree",), games=["3x3"], budget=5).values()
    assert found.verdict is Verdict.WRONG
    assert "stopped early" not in " ".join(found.warnings)


def test_a_sample_in_which_no_move_can_be_wrong_comes_with_a_warning():
    found = row("WinOrBlock", "1x12k12", budget=5)
    assert found.verdict is Verdict.CORRECT
    assert "could be wrong in only 0" in found.warnings[0]
