"""What a program says when a game ends. It is learned from the program's own games, so any language will do.

English words are looked for only where that cannot tell: a program that always names the loser is consistent.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

from harness.tasks.whole_game.in_worker import GAME
from harness.tasks.whole_game.outcomes import DRAW, outcome_of, possible_outcomes
from harness.user_scripts.console import text
from harness.user_scripts.console.player import PlayedGame, Turn
from strategies import O, X

T = TypeVar("T")

_EARLY_MOVES = 4
"""No game ends so soon, so what is printed up to here is no announcement."""
_ORDINARY_SHARE = 0.3
_USUAL_SHARE = 0.8
_LEAST_TO_TELL_WINNERS_APART = 8

_LABEL = rf"player ?(?:[12]|one|two)|[xo]|{'|'.join(text.NAMES).lower()}|you|computer|ai|cpu|bot"
_NAMES_A_WINNER = re.compile(
    rf"(?<!\w)({_LABEL})(?:'?s)?\W*(?:\(.{{1,3}}\)\W*)?(?:has |have |is |are )?(?:the )?(?:wins?|won|winner)(?![\w'’])"
    rf"(?!\s*[:=]?\s*\d| if)|winner(?: is)?\W+(?:player )?({_LABEL})(?!\w)"
)
_DENIAL = re.compile(r"\b(no|not|nobody|neither|none|nor|if|los[et]s?)\b|n't")
_COMPLAINT = re.compile(
    r"\W*(impossible|invalid|illegal|error)( (board|state|game|position|result))*\W*", re.IGNORECASE
)
_DRAW_WORD = re.compile(r"\b(tie|tied|draw|drawn|stalemate|cat'?s game|empate|unentschieden|match nul|pareggio)\b")


class Announcements:
    """Outcomes are keyed by the winner's mark and whether it is the computer, since chance may deal out the sides."""

    def __init__(self, games: Sequence[PlayedGame]) -> None:
        early = defaultdict(list)
        for game in games:
            for index, turn in enumerate(game.turns):
                if len(turn.moves) <= _EARLY_MOVES and turn.screen.waits:
                    early[index].append(turn.screen.text)
        self._ordinary = set().union(
            *(
                _shared([map(text.wording, text.sentences(each)) for each in screens], _ORDINARY_SHARE)
                for screens in early.values()
            )
        )
        self._prompts = set().union(
            *(_shared([[text.asks(each)] for each in screens], _ORDINARY_SHARE) for screens in early.values())
        )
        self._said: dict[object, list[set[str]]] = defaultdict(list)
        for game in games:
            last = next((turn for turn in game.turns if not self.asks_for_a_move(turn)), game.turns[-1])
            outcome = _plain_outcome(last.moves)
            if outcome is not None and not last.screen.error and (self.news(last) or not self.asks_for_a_move(last)):
                self._said[_key(game, outcome)].append(self._phrases(last))
        self._usual = {key: _shared(said, _USUAL_SHARE) for key, said in self._said.items()}

    def asks_for_a_move(self, turn: Turn) -> bool:
        return turn.screen.waits and text.asks(turn.screen.text) in self._prompts

    def news(self, turn: Turn) -> list[str]:
        """The lines that an ordinary move does not print."""
        return [line for line in text.sentences(turn.screen.text) if text.wording(line) not in self._ordinary]

    def is_an_ending(self, game: PlayedGame, turn: Turn) -> bool:
        phrases = self._phrases(turn)
        return any(usual and usual <= phrases for usual in self._usual.values()) or bool(self._named(game, turn))

    def repeats_an_ending(self, turn: Turn) -> bool:
        """Word for word, since a program that goes on asking for moves may only be chatting."""
        phrases = self._phrases(turn)
        return any(
            self._usual[key] and self._usual[key] <= phrases and phrases in said for key, said in self._said.items()
        )

    def misstatement(self, game: PlayedGame, turn: Turn, outcome: int) -> str | None:
        """What it did, as words to follow "it", if that tells of another outcome than this."""
        phrases, named = self._phrases(turn), self._named(game, turn)
        of_draws = self._usual.get(DRAW)
        if outcome == DRAW:
            is_called_a_draw = any(_DRAW_WORD.search(line.lower()) for line in self.news(turn))
            is_like_a_win = game.computer is None and any(self._is_only_like(game, side, phrases) for side in (X, O))
            if len(named) == 1 or is_like_a_win or (not is_called_a_draw and self._says_someone_won(turn)):
                return "announced a winner"
            return None
        if named == {-outcome} or self._is_only_like(game, -outcome, phrases):
            return "announced that the other player had won"
        if self._leaves_out_the_winner(game, turn, outcome):
            return "ended with no winner"
        if of_draws is None or not of_draws <= phrases:
            return None
        of_this_win = self._usual.get(_key(game, outcome), set()) - of_draws
        of_any_win = set().union(*(each for key, said in self._said.items() if key != DRAW for each in said))
        if phrases in self._said[DRAW] and of_this_win and not of_this_win & phrases and outcome not in named:
            return "announced a draw" if of_draws - of_any_win else "ended as it does for a draw, with no winner"
        if any(_DRAW_WORD.fullmatch(phrase) for phrase in of_draws - of_any_win):
            return "announced a draw as well as the win" if of_this_win & phrases or named else "announced a draw"
        return None

    def _phrases(self, turn: Turn) -> set[str]:
        return {phrase for line in self.news(turn) for phrase in _phrases_of(line)}

    def _is_only_like(self, game: PlayedGame, side: int, phrases: set[str]) -> bool:
        """Does it have all that this side's wins have, and nothing that is particular to the other's?"""
        keys = _key(game, side), _key(game, -side)
        if any(len(self._said.get(key, ())) < _LEAST_TO_TELL_WINNERS_APART for key in keys):
            return False
        own, others = (self._usual[key] for key in keys)
        return phrases in self._said[keys[0]] and bool(own - others) and own <= phrases and not (others - own) & phrases

    def _leaves_out_the_winner(self, game: PlayedGame, turn: Turn, outcome: int) -> bool:
        """Is there only silence or an error in place of the usual words? Any other words may be praise."""
        key, phrases = _key(game, outcome), self._phrases(turn)
        if len(self._said.get(key, ())) < _LEAST_TO_TELL_WINNERS_APART or not self._usual.get(DRAW):
            return False
        of_this_win = self._usual[key] - self._usual[DRAW]
        of_any_end = self._usual[key] & self._usual[DRAW]
        rest = [line for line in self.news(turn) if not _phrases_of(line) <= of_any_end]
        is_like_a_draw = self._usual[DRAW] <= phrases
        return bool(of_this_win) and not is_like_a_draw and all(map(_COMPLAINT.fullmatch, rest))

    def _says_someone_won(self, turn: Turn) -> bool:
        """Is it word for word what every win prints, as with a bare "You win!"?"""
        wins = [usual for key, usual in self._usual.items() if key != DRAW]
        lines = [line.lower() for line in self.news(turn)]
        return (
            bool(wins)
            and all(usual == self._phrases(turn) for usual in wins)
            and any(re.search(r"\b(wins?|won|winner)\b", line) and not _DENIAL.search(line) for line in lines)
        )

    def _named(self, game: PlayedGame, turn: Turn) -> set[int]:
        """The sides that it says, in English, have won."""
        found = [
            (one or other).replace(" ", "")
            for line in map(str.lower, self.news(turn))
            if not _DENIAL.search(line)
            for one, other in _NAMES_A_WINNER.findall(line)
        ]
        labels = _labels(game) if found else {}
        return {labels[label] for label in found if label in labels}


def _phrases_of(line: str) -> set[str]:
    words = re.findall(r"\w+", line.lower())
    return {*words, *map(" ".join, pairwise(words))}


def _plain_outcome(moves: Sequence[int]) -> int | None:
    """That of a game to learn from: a draw, if only one that is certain, or a win that cannot be taken for one."""
    if (outcome := outcome_of(moves)) is None:
        return DRAW if len(moves) > _EARLY_MOVES and possible_outcomes(moves) == {DRAW} else None
    return outcome if outcome == DRAW or len(moves) < GAME.cells else None


def _labels(game: PlayedGame) -> dict[str, int]:
    """The side that each name stands for, going by the marks and the prompts. One that stands for both is left out."""
    sides: dict[str, set[int]] = defaultdict(set)
    for mark, side in zip(game.marks or (), (X, O), strict=False):
        sides[mark.lower()].add(side)
    if game.computer is not None:
        sides |= {"you": {-game.computer}} | {name: {game.computer} for name in ("computer", "ai", "cpu", "bot")}
    else:
        for turn in game.turns[:_EARLY_MOVES]:
            asking = [line for line in text.sentences(turn.screen.text)[-3:] if "turn" in line.lower()]
            question = " ".join([*asking, text.prompt(turn.screen.text)]).lower()
            if re.search(r"player ?0", question):  # it may count from 0 here and from 1 at the end
                return {}
            for label in re.findall(rf"(?<!\w)(?:{_LABEL})(?!\w)", question):
                sides[label.replace(" ", "")].add(O if len(turn.moves) % 2 else X)
    return {label: side for label, (side, *others) in sides.items() if not others}


def _key(game: PlayedGame, outcome: int) -> object:
    return (game.marks[outcome == O], outcome == game.computer) if game.marks and outcome != DRAW else outcome


def _shared(samples: Sequence[Iterable[T]], share: float) -> set[T]:
    counts = Counter(item for sample in samples for item in set(sample))
    return {item for item, count in counts.items() if count >= share * len(samples)}
