"""Each pruning rule against exhaustive truth: alone, so that no other hides it, and missing from the rest."""

from functools import cache

import pytest

from harness.truth import oracle
from strategies import Game
from strategies.proving import Prover
from strategies.proving.rules import ALL_RULES, Rule
from tests.strategies.proving.positions import cells_of, mask, mover_of, plainly_forces_line, quiet_boards

GAMES = ["3x4", "4x4k3", "5x3k3", "4x4", "4x5k4", "5x5k4", "7x4k4", "5x6k4", "6x7k5", "8x8k5"]
NEEDS = {Rule.SYMMETRY: Rule.TABLE}


@cache
def solved(open_cells, count):
    games = map(Game.parse, GAMES)
    boards = [(game, board) for game in games for board in quiet_boards(game, min(open_cells, game.cells - 1), count)]
    return [(game, board, oracle.analyse(game, board)) for game, board in boards]


def nodes_to_agree(cases, rules):
    """Hold one prover per game to the truth, so that table entries are reused between positions too."""
    provers = {game: Prover(game, threads=1, rules=rules) for game in map(Game.parse, GAMES)}
    for game, board, truth in cases:
        assert provers[game].best_moves(board) == (truth.value, truth.best), (game, board)
        assert provers[game].best_move(board) in truth.best, (game, board)
    return sum(prover.nodes for prover in provers.values())


@cache
def nodes_with_only(rules):
    return nodes_to_agree(solved(9, 15), rules)


def test_the_cases_hold_every_value():
    assert (
        {truth.value for _, _, truth in solved(9, 15)} == {truth.value for _, _, truth in solved(13, 30)} == {-1, 0, 1}
    )


@pytest.mark.parametrize("rule", Rule, ids=lambda rule: rule.name)
def test_a_rule_alone_saves_work_and_changes_no_answer(rule):
    needed = NEEDS.get(rule, Rule(0))
    assert nodes_with_only(rule | needed) < nodes_with_only(needed)


@pytest.mark.parametrize("rule", Rule, ids=lambda rule: rule.name)
def test_a_rule_with_zones_changes_no_answer(rule):
    assert nodes_to_agree(solved(13, 30), rule | Rule.ZONES | Rule.TABLE | Rule.THREATS)


@pytest.mark.parametrize("rule", [Rule(0), *Rule], ids=lambda rule: rule.name or "none")
def test_the_other_rules_are_right_without_one(rule):
    assert nodes_to_agree(solved(13, 30), ALL_RULES & ~rule)


@pytest.mark.parametrize("name", GAMES)
def test_the_successful_side_needs_only_its_zone(name):
    from strategies.proving.searcher import Searcher  # importing it compiles the search

    game = Game.parse(name)
    lines = [mask(line) for line in game.lines]
    searchers = [Searcher(game, 16, 1, 0, rules) for rules in (ALL_RULES, *(ALL_RULES & ~rule for rule in Rule))]
    for board in quiet_boards(game, 10, 40):
        for side in (1, -1):
            attacker, defender, open_cells = (mask(cells_of(board, mark)) for mark in (side, -side, 0))
            live = [[line for line in lines if not line & blocked] for blocked in (defender, attacker)]
            moves = mover_of(board) == side
            answers = (searcher.ask(live, open_cells, moves, None) for searcher in searchers)
            for forced, zone in {(answer.forced, answer.zone) for answer in answers}:
                gift = open_cells & ~zone
                marks = (attacker, defender | gift) if forced else (attacker | gift, defender)
                assert plainly_forces_line(game, *marks, moves) == forced, (board, side)


@pytest.mark.parametrize("name", ["5x5k4", "4x7k4", "6x5k4"])
def test_deep_searches_agree_with_those_of_the_textbook_rules(name):
    game = Game.parse(name)
    tuned, textbook = Prover(game), Prover(game, threads=1, rules=Rule.THREATS | Rule.POTENTIAL | Rule.TABLE)
    for board in quiet_boards(game, 18, 60):
        assert tuned.best_moves(board) == textbook.best_moves(board), board
