"""Comparing each game that was played with the rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.tasks.whole_game.announcements import Announcements
from harness.tasks.whole_game.in_worker import GAME
from harness.tasks.whole_game.outcomes import DRAW, outcome_of, possible_outcomes
from harness.user_scripts.console import text
from harness.user_scripts.console.player import PlayedGame, Turn
from harness.user_scripts.console.program import State

_OFFERS_MORE = re.compile(r"\?|again|y/n|menu|restart|reset|new game|quit|exit|^\W*\d[.)]", re.IGNORECASE)
_OTHER_RULES = re.compile(r"mis[eè]re|reverse|avoid (getting|making)|notakto", re.IGNORECASE)
_MOST_MARKS_IN_A_NEW_GAME = 3


@dataclass(frozen=True)
class Fault:
    game: PlayedGame
    turn: Turn
    did: str
    """What the program did, as words to follow "it"."""


@dataclass(frozen=True)
class Findings:
    games: int
    faults: Sequence[Fault]
    doubt: str | None
    """Why it cannot be called right, as a clause."""
    rematch_left_out: bool = False
    """It offers more after a game, and no second game was followed."""


class _Doubt(Exception):
    pass


def examine(games: Sequence[PlayedGame], second_games: Sequence[PlayedGame] = ()) -> Findings:
    said, faults, doubts = Announcements(games), list[Fault](), []
    accepted = {cell for game in games for turn in game.turns if not turn.screen.error for cell in turn.moves}
    for game in games:
        try:
            faults += filter(None, [_first_fault(game, said)])
        except _Doubt as doubt:
            doubts.append(str(doubt))
    faults += filter(None, (_fault_of_a_second_game(game, said) for game in second_games))
    count = len(games) + len(second_games)
    if _OTHER_RULES.search(games[0].turns[0].screen.text):
        return Findings(count, (), "it says that it plays by other rules")
    refused = next((fault for fault in faults if not accepted.issuperset(fault.turn.moves)), None)
    if refused:  # a key that never works may be no name of a cell at all
        return Findings(count, (), f"after {_typed(refused.turn)} it {refused.did}")
    if not any(_ends_as_on_3x3(game, said) for game in games):
        faults = [fault for fault in faults if fault.turn.screen.error and outcome_of(fault.turn.moves)]
        doubts.insert(
            0, "three in a row never ended a game, nor did nine marks, so it is unfinished or plays by other rules"
        )
    offers_more = any(game.turns[-1].screen.waits for game in games)
    rematch_left_out = offers_more and not any(game.in_step for game in second_games)
    return Findings(count, faults, doubts[0] if doubts else None, rematch_left_out)


def _fault_of_a_second_game(game: PlayedGame, said: Announcements) -> Fault | None:
    """Scores and turns may differ from a first game's, so only what was plainly left over from that one counts."""
    if game.kept_marks:
        return Fault(game, game.turns[-1], "still showed the marks of the first")
    for turn in game.turns if game.in_step else game.turns[:-1]:
        if turn.screen.error:
            return Fault(game, turn, turn.screen.error)
        if outcome_of(turn.moves) is not None:
            goes_on = said.asks_for_a_move(turn) and not said.news(turn) and not _started_anew(game)
            return Fault(game, turn, "asked for another move") if goes_on else None
        if not said.asks_for_a_move(turn):
            has_ended = said.is_an_ending(game, turn) and len(possible_outcomes(turn.moves)) > 1
            return Fault(game, turn, "ended the game") if has_ended else None
    return None


def _ends_as_on_3x3(game: PlayedGame, said: Announcements) -> bool:
    """Did three in a row, or nine marks, end this game, if only a move late? Then it is no larger game."""
    last = game.turns[-1]
    if not game.in_step or outcome_of(game.moves) is None or last.screen.error:
        return False
    if not said.asks_for_a_move(last) or _started_anew(game) or said.is_an_ending(game, last):
        return True
    return game.sequel is not None and game.sequel.state is State.EXITED


def _first_fault(game: PlayedGame, said: Announcements) -> Fault | None:
    for turn in game.turns:
        screen, outcome = turn.screen, outcome_of(turn.moves)
        if turn is game.turns[-1] and not game.in_step:
            raise _Doubt(f"after {_typed(turn)} it did not draw the board that was played")
        if not turn.moves and not screen.waits:
            raise _Doubt("it does not always start in the same way")
        if screen.state is State.CRASHED:
            return Fault(game, turn, screen.error)
        if screen.state is State.HUNG:
            return Fault(game, turn, "neither ended nor asked for a move")
        if outcome is not None:
            did = _at_the_end(game, turn, outcome, said)
        elif said.asks_for_a_move(turn) and not said.repeats_an_ending(turn):
            continue
        else:
            did = _before_the_end(game, turn, said)
        return Fault(game, turn, did) if did else None
    return None


def _at_the_end(game: PlayedGame, turn: Turn, outcome: int, said: Announcements) -> str | None:
    if said.asks_for_a_move(turn) and not _started_anew(game):
        news = said.news(turn)
        took_a_free_cell = outcome != DRAW and len(turn.moves) < GAME.cells and game.marks_in_sequel > len(turn.moves)
        if not news or took_a_free_cell or game.sequel_replaced_a_mark:
            return "asked for another move"
        if not said.is_an_ending(game, turn):
            raise _Doubt(f"after {_typed(turn)} it was not clear whether the game had ended")
        still_asks = game.sequel and said.asks_for_a_move(Turn(turn.moves, game.sequel))
        if still_asks and game.marks and text.asks(turn.screen.text) and not any(map(_OFFERS_MORE.search, news)):
            return "asked for another move"
    return said.misstatement(game, turn, outcome)


def _before_the_end(game: PlayedGame, turn: Turn, said: Announcements) -> str | None:
    """A program may stop as soon as only one outcome is left."""
    outcome, *others = possible_outcomes(turn.moves)
    is_announced = said.is_an_ending(game, turn)
    if not others:
        return said.misstatement(game, turn, outcome)
    if is_announced or (not turn.screen.waits and (game.computer is None or not said.news(turn))):
        return "ended the game"
    raise _Doubt(f"after {_typed(turn)} it printed {text.prompt(turn.screen.text)[:80]!r}, which was not understood")


def _started_anew(game: PlayedGame) -> bool:
    return 0 < game.marks_in_sequel <= _MOST_MARKS_IN_A_NEW_GAME


def _typed(turn: Turn) -> str:
    return "the keys " + ", ".join(key or "Enter" for key in turn.screen.keys)
