"""Comparing each game that was played with the rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.tasks.whole_game.announcements import OTHER_WON, Announcements, OutOfScope, Unclear
from harness.user_scripts.console import Controls, questions, text
from harness.user_scripts.console.games import DRAW, free, is_over, outcome_of, possible_outcomes, winning_cells
from harness.user_scripts.console.notations import are_numbers
from harness.user_scripts.console.player import Breach, ConsoleGame, Turn
from harness.user_scripts.console.program import State
from harness.user_scripts.console.vocabulary import Result

_RULES_OF_A_VARIANT = re.compile(r"mis[eè]re|reverse|avoid (getting|making)|notakto", re.IGNORECASE)
_FEWEST_MARKS_OF_A_HANG = 3
"""From here a whole search takes milliseconds."""
_HANGS = "neither ended nor asked for a move"


@dataclass(frozen=True)
class Fault:
    game: ConsoleGame
    turn: Turn
    did: str
    """What the program did, as words to follow "it"."""
    goes_on: bool = False
    """It asked for a move in a game that was over."""


@dataclass(frozen=True)
class Findings:
    games: int
    faults: Sequence[Fault] = ()
    doubt: Unclear | None = None
    rematch_left_out: bool = False
    """It offers more after a game, and no second game was followed."""
    said: Announcements | None = None


def examine(controls: Controls, games: Sequence[ConsoleGame], played_on: Sequence[ConsoleGame] = ()) -> Findings:
    """`played_on` has second games, and first games after which another was declined."""
    said, faults, doubts = Announcements(games), list[Fault](), list[Unclear]()
    second_games = [game for game in played_on if game.earlier and _tells_something(game, said)]
    declined = [game for game in played_on if not game.earlier and game.sequel and not game.marks_in_sequel]
    for check, some in (_first_fault, games), (_fault_of_a_second_game, second_games), (_fault_on_leaving, declined):
        for game in some:
            try:
                faults += filter(None, [check(game, said)])
            except Unclear as doubt:
                doubts.append(type(doubt)(f"after {game.turns[-1].screen.typed}, {doubt}"))
    count = len(games) + len(second_games)
    if _RULES_OF_A_VARIANT.search(games[0].turns[0].screen.text):
        return Findings(count, doubt=OutOfScope("it says that it plays by other rules"))
    cells = _sure_cells(controls, games)
    if unsure := next((fault for fault in faults if not cells.issuperset(fault.turn.moves)), None):
        return Findings(count, doubt=Unclear(f"after {unsure.turn.screen.typed}, it {unsure.did}"))
    if other_game := _may_be_another_game(controls, said):
        faults = [fault for fault in faults if fault.turn.screen.error and outcome_of(fault.turn.moves)]
        doubts.insert(0, other_game)
    if not any(possible_outcomes(turn.moves) == {DRAW} for game in games for turn in game.turns if len(turn.moves) > 6):
        doubts.append(Unclear("no game came to a draw"))
    rematch_left_out = any(game.turns[-1].screen.waits for game in games) and not second_games
    return Findings(count, faults, next(iter(doubts), None), rematch_left_out, said)


def _sure_cells(controls: Controls, games: Sequence[ConsoleGame]) -> set[int]:
    """Those that it was seen to accept. What we type for any other may be no cell."""
    accepted = {cell for game in games for turn in game.turns if not turn.screen.error for cell in turn.moves}
    if controls.drawing and len(accepted) == 8 and are_numbers(controls.cells):
        return set(range(9))  # eight numbers that were drawn where they belong leave no doubt about the ninth
    return accepted


def _may_be_another_game(controls: Controls, said: Announcements) -> Unclear | None:
    if any(_ends_as_on_3x3(game, said) for game in said.games):
        return None
    never = "three in a row never ended a game, nor did nine marks, so it"
    if not controls.is_seen_to_be_3x3:
        return OutOfScope(f"{never} is unfinished or is not the usual 3x3 game, the only one that is played")
    is_followed_to_the_end = any(game.in_step and outcome_of(game.moves) == DRAW for game in said.games)
    return None if is_followed_to_the_end else Unclear(f"{never} may be unfinished")


def _first_fault(game: ConsoleGame, said: Announcements) -> Fault | None:
    for turn in game.turns:
        outcome = outcome_of(turn.moves)
        if _may_be_searching(turn):
            raise OutOfScope("it is too slow to answer (--budget)")
        if not turn.moves and not turn.screen.waits:
            raise Unclear("it did not start as it had before")
        if fault := _plain_fault(game, turn, said):
            return fault
        if outcome is not None:
            did = said.misstatement(game, turn, outcome)
        elif not said.asks_for_a_move(turn):
            did = _before_the_end(game, turn, said)
        elif said.repeats_an_ending(game, turn) and len(possible_outcomes(turn.moves)) > 1:
            did = "announced a result"
        else:
            continue
        if not did and turn.screen.obstacle:
            raise Unclear(turn.screen.obstacle)
        return Fault(game, turn, did) if did else None
    return None


def _fault_of_a_second_game(game: ConsoleGame, said: Announcements) -> Fault | None:
    """Its words may differ from a first game's, so only those that we know count against it."""
    for turn in game.turns:
        outcome = outcome_of(turn.moves)
        if len(game.turns) == 1 and not turn.screen.error:
            if said.read(game, turn).claims:
                return Fault(game, turn, "announced a result")
            raise Unclear("it ended, and played no second game")
        if fault := _plain_fault(game, turn, said):
            return fault
        has_a_result = turn is not game.turns[0] and said.repeats_an_ending(game, turn)
        if outcome is None and said.asks_for_a_move(turn) and not has_a_result:
            continue
        if len(outcomes := possible_outcomes(turn.moves)) > 1:
            return Fault(game, turn, did) if (did := _before_the_end(game, turn, said)) else None
        if (claims := said.read(game, turn).claims) and not claims & outcomes:
            return Fault(game, turn, "announced a draw" if DRAW in claims else "announced the wrong winner")
        if outcome and said.always_tells_a_win and not said.read(game, turn).says(*Result):
            raise Unclear("it gave no result for the second game")
        return None
    return None


def _fault_on_leaving(game: ConsoleGame, said: Announcements) -> Fault | None:
    if not (screen := game.sequel) or questions.another_game(game.turns[-1].screen.text)[1] != screen.keys[-1]:
        return None
    if screen.state is State.HUNG:
        raise Unclear("it neither ended nor asked anything when another game was declined")
    did = f"{screen.error} when another game was declined"
    return Fault(game, Turn(game.moves, screen), did) if screen.error and not screen.may_be_a_refusal else None


def _plain_fault(game: ConsoleGame, turn: Turn, said: Announcements) -> Fault | None:
    """What is wrong whatever result it gave."""
    if turn is game.turns[-1]:
        if game.breach is Breach.KEPT_MARKS:
            return Fault(game, turn, "still showed the marks of the first")
        if game.breach is Breach.COMPUTER_REPLACED_A_MARK:
            return Fault(game, turn, "put the computer's mark on a cell that the player had taken")
        if not game.in_step and len(game.turns) > 1:
            raise Unclear("it did not draw the board that was played")
    if turn.screen.state in (State.CRASHED, State.HUNG):
        return Fault(game, turn, turn.screen.error or _HANGS)
    if is_over(turn.moves) and _goes_on(game, turn, said):
        return Fault(game, turn, "asked for another move", goes_on=True)
    return None


def _goes_on(game: ConsoleGame, turn: Turn, said: Announcements) -> bool:
    """Does it ask for a move in a game that is over?"""
    if game.breach is Breach.TOOK_A_MOVE_AFTER_THE_END:
        return True
    if not said.asks_for_a_move(turn) or game.has_started_anew:
        return False
    if not (ending := said.read(game, turn)).news:
        return True
    still_asks = game.sequel and said.asks_for_a_move(Turn(turn.moves, game.sequel)) and text.asks(turn.screen.text)
    if questions.offers_more(ending.quote):
        return False
    if game.marks and still_asks and not free(turn.moves) and ending.says(*Result):
        return True
    if game.marks or not ending.says(*Result):
        raise Unclear("it was not clear whether the game had ended")
    return False


def _before_the_end(game: ConsoleGame, turn: Turn, said: Announcements) -> str | None:
    """A program may stop as soon as only one outcome is left."""
    outcome, *others = possible_outcomes(turn.moves)
    if not others:
        return said.misstatement(game, turn, outcome)
    if turn.screen.obstacle:
        raise Unclear(turn.screen.obstacle)
    is_announced = said.repeats_an_ending(game, turn) or said.read(game, turn).claims
    if is_announced or (not turn.screen.waits and (game.computer is None or not said.news(game, turn))):
        return "ended the game"
    raise Unclear(f"it printed {text.prompt(turn.screen.text)[:80]!r}, which was not understood")


def _ends_as_on_3x3(game: ConsoleGame, said: Announcements) -> bool:
    """Did three in a row, or nine marks, end this game? Then it is no larger game."""
    last = game.turns[-1]
    if not game.in_step or outcome_of(game.moves) is None or last.screen.error:
        return False
    return not said.asks_for_a_move(last) or game.has_started_anew or said.read(game, last).says(*Result)


def _tells_something(second: ConsoleGame, said: Announcements) -> bool:
    """Not if it asks what the first game did not, chokes on our answer, or is still at its first search."""
    first = second.turns[0]
    if _may_be_searching(second.turns[-1]):
        return False
    if first.screen.waits:
        is_over_at_once = said.read(second, first).claims and questions.another_game(first.screen.text)[0]
        return len(second.turns) > 1 or bool(is_over_at_once)
    return not first.screen.may_be_a_refusal


def _may_be_searching(turn: Turn) -> bool:
    return turn.screen.state is State.HUNG and len(turn.moves) < _FEWEST_MARKS_OF_A_HANG


def late_move(games: Sequence[ConsoleGame]) -> tuple[str, str] | None:
    """A warning, and a sentence on how to see it."""
    for game in games:
        if game.breach is Breach.COMPUTER_MOVED_AFTER_THE_END:
            typed = game.turns[-1].screen.typed
            return "The computer moves once more after the player has won", f"It did after {typed}."
    return None


def examine_self_play(games: Sequence[ConsoleGame]) -> Findings | None:
    """None if nothing tells of a game. There are no ordinary moves to learn from, so only words that we know count."""
    said = Announcements(games)
    if crash := next((game for game in games if game.turns[-1].screen.error and not game.in_step), None):
        screen = crash.turns[-1].screen
        if screen.is_a_slip:
            return Findings(len(games), [Fault(crash, crash.turns[-1], screen.error)])
        if not screen.may_be_a_refusal:
            return Findings(len(games), doubt=Unclear(f"after {screen.typed}, it {screen.error}"))
    if not any(game.in_step or said.read(game, game.turns[-1]).says(*Result) for game in games):
        return None
    faults = [
        Fault(game, game.turns[-1], did) for game in games if game.in_step and (did := _fault_in_self_play(game, said))
    ]
    is_clear = all(game.in_step and _is_right(game, said) for game in games)
    doubt = None if is_clear else OutOfScope("its games against itself could not be followed")
    return Findings(len(games), faults, doubt, said=said)


def _fault_in_self_play(game: ConsoleGame, said: Announcements) -> str | None:
    turn = game.turns[-1]
    if turn.screen.error:
        return turn.screen.error
    if game.hung:  # a command that is cut short has no place, and may only have been sleeping
        return _HANGS if turn.screen.place and outcome_of(game.moves) is not None else None
    claims, outcome = said.read(game, turn).claims, outcome_of(game.moves)
    if outcome is None or not claims or outcome in claims:
        return None
    if outcome == DRAW:
        return "announced a winner"
    return "announced a draw" if DRAW in claims else OTHER_WON


def _is_right(game: ConsoleGame, said: Announcements) -> bool:
    """The last move need not be drawn."""
    last = winning_cells(game.moves) or free(game.moves)
    outcome = outcome_of(game.moves) if outcome_of(game.moves) is not None else outcome_of((*game.moves, last[0]))
    ending = said.read(game, game.turns[-1])
    if game.hung or outcome is None:
        return False
    return ending.claims == {outcome} if ending.claims else ending.says(Result.WIN) == (outcome != DRAW)
