"""The body of a test that types a faulty game into a script. It uses the helpers in `system/standalone`."""

from collections import defaultdict
from dataclasses import replace

from harness.system.standalone.answers import RESULTS, has_news, lines_of, prompt_in
from harness.tasks.whole_game.announcements import Announcements
from harness.tasks.whole_game.faults import Fault
from harness.user_scripts.console.games import free, outcome_of, possible_outcomes
from harness.user_scripts.console.player import Breach
from harness.user_scripts.console.program import State
from strategies import O, X

_LABELS = "x", "o", "player1", "player2", "ann", "bob", "you", "computer"


def body(name: str, fault: Fault, said: Announcements | None, message: str) -> str:
    """It fails on what the program is known to do wrongly, passes on what is right, and otherwise cannot tell."""
    game, screen = fault.game, fault.turn.screen
    lines = [f"game = play({name!r}, keys={list(screen.keys)}, seed={game.seed})"]
    if said is None or screen.error or screen.state is State.HUNG:  # `play` raises for these
        may_end = any(outcome is not None for outcome in _next_outcomes(fault))
        return f"{lines[0]}\nconfirm(not any(game.keys){'' if may_end else ' and game.waits'})"
    tests = [f"{line!r} not in game.lines" for line in said.false_lines(game, fault.turn)]
    printed, is_over = lines_of(screen.text), outcome_of(fault.turn.moves) is not None
    if fault.goes_on and not said.starts_anew_unasked:
        tests.append(f"not (game.waits and game.lines[-1:] == {printed[-1:]})")
    elif game.breach in (Breach.KEPT_MARKS, Breach.COMPUTER_REPLACED_A_MARK):
        tests.append(f"[line for line in game.lines if not has_news(line)] != {_board(screen.text)}")
    elif not is_over and len(possible_outcomes(fault.turn.moves)) > 1 and game.computer is None:
        tests.append("game.waits")
    if not tests:
        tests.append(f"(game.waits, game.lines) != {screen.waits, printed}")
    asserts = [f"assert {test}, fault" for test in tests]
    if outcome_of(fault.turn.moves) and game.computer is None:
        asserts.append('assert not game.keys, "it ended before the game was over"')
    if game.computer is not None and len(screen.keys) > 1 and (board := _board_before(fault)):
        lines.append(
            f"confirm(set({board}) <= set(lines_of('\\n'.join(game.screens))))  # the computer replies as before"
        )
    return "\n".join([*lines, f"fault = {message!r}", *asserts, *_confirmation(fault, said)])


def _next_outcomes(fault: Fault) -> set[int | None]:
    """How a right program may stand when it next stops. It may end a game that has only one outcome left."""
    moves = fault.turn.moves
    found = {outcome_of(moves)}
    if None in found and fault.game.computer == (O if len(moves) % 2 else X):
        found = {outcome_of((*moves, cell)) for cell in free(moves)}
    return found.union(possible) if len(possible := possible_outcomes(moves)) == 1 else found


def _confirmation(fault: Fault, said: Announcements) -> list[str]:
    outcomes, names = _next_outcomes(fault), said.read(fault.game, fault.turn).names
    sides = {label: [side for side in (X, O) if names.may_mean(label, side)] for label in _LABELS}
    players = {label: RESULTS[found[0]] for label, found in sides.items() if len(found) == 1}
    turns = [turn for game in said.games for turn in game.turns if turn.screen.waits]
    prompts = {(prompt_in(lines_of(turn.screen.text)), said.asks_for_a_move(turn)) for turn in turns}
    ways = []
    if results := [[RESULTS[each]] for each in RESULTS if each in outcomes]:
        after = sorted({words for words, is_for_a_move in prompts if said.starts_anew_unasked or not is_for_a_move})
        ways.append(f"list(said) in {results} and is_over(game, {after})")
    if None in outcomes:
        during = sorted(words for words, is_for_a_move in prompts if is_for_a_move)
        ways.append(f"not said and game.waits and prompt_in(game.lines) in {during}")
    return [f"said = results_in(game.lines, {players}, {_known_lines(fault, said)})", f"confirm({' or '.join(ways)})"]


def _known_lines(fault: Fault, said: Announcements) -> dict[str, str]:
    """The result that each line of its endings gives: by its words, or else by the games that it is kept for."""
    ends: dict[str, set[int | None]] = defaultdict(set)
    for game in (each for each in said.games if each.marks == fault.game.marks):
        news = [clause.printed for clause in said.news(game, game.turns[-1]) if not clause.asks]
        for line in (line for line in lines_of(game.turns[-1].screen.text) if any(each in line for each in news)):
            ends[line].add(outcome_of(game.moves))
    known, truth = {}, outcome_of(fault.turn.moves)
    for line, outcomes in ends.items():
        claims = said.read(fault.game, replace(fault.turn, screen=replace(fault.turn.screen, text=line))).claims
        is_kept_for_the_truth = truth in outcomes and outcomes in ({truth}, {X, O})
        may_be_false = line in fault.turn.screen.text and not fault.goes_on
        if len(claims) == 1:
            known[line] = RESULTS[min(claims)]
        elif truth is not None and is_kept_for_the_truth and not claims and not may_be_false:
            known[line] = RESULTS[truth]
    return known


def _board(screen: str) -> list[str]:
    return [line for line in lines_of(screen) if not has_news(line)]


def _board_before(fault: Fault) -> list[str]:
    before = [turn for turn in fault.game.turns if len(turn.screen.keys) < len(fault.turn.screen.keys)]
    return list(dict.fromkeys(_board(before[-1].screen.text))) if before else []
