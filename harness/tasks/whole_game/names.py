"""Which side a program means by a mark, a name or a player's number."""

import re
from collections.abc import Iterable

from harness.tasks.whole_game.vocabulary import COMPUTER, HUMAN, YOU, clauses, label_of
from harness.user_scripts.console import text
from harness.user_scripts.console.player import PlayedGame
from strategies import O, X

_MARKS = "x", "o"
_PAIRS = ("player1", "player2"), tuple(name.lower() for name in text.NAMES), _MARKS
_PARTNER = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_BEGINS = re.compile(r"\b(go(es)?|plays?|moves?) first|\b(starts|begins|will start|will begin)\b")
_TURNS_READ = 4
_LINES_OF_A_PROMPT = 3


class Names:
    """A label is `known` from the board or the prompts. Of any other we have only a guess, which accuses nobody."""

    def __init__(self, game: PlayedGame) -> None:
        self._game = game
        self.known = self._from_prompts()
        for mark, side in zip(game.marks or (), (X, O), strict=False):
            self.known[label_of(mark, game.marks or ())] = side
        if game.computer is not None:
            self.known |= {YOU: -game.computer, HUMAN: -game.computer, COMPUTER: game.computer}

    def sides(self, labels: Iterable[str]) -> set[int]:
        return {self.known[label] for label in labels if label in self.known}

    def may_mean(self, label: str, side: int) -> bool:
        """Player 1 is whoever is said to begin; failing that, has the chosen mark, or moves first, or has X."""
        if label in self.known or label not in _PARTNER:
            return self.known.get(label, side) == side
        game = self._game
        opening = clauses(f"{game.preamble}\n{game.turns[0].screen.text}")
        for clause in reversed(opening):
            named = {label, _PARTNER[label]}.intersection(clause.labels)
            if len(named) == 1 and _BEGINS.search(clause.text) and not clause.asks:
                return (label in named) == (side == X)
        chosen = [key.lower() for key in game.turns[0].screen.keys if key.lower() in _MARKS]
        if chosen and (chooser := _chooser(game.preamble)) in (label, _PARTNER[label]) and chosen[0] in self.known:
            return (label == chooser) == (side == self.known[chosen[0]])
        first = {X, *self.sides(["x", *chosen[:1], HUMAN])}
        if label in _MARKS and chosen:
            return True
        return (side if any(label == pair[0] for pair in _PAIRS) else -side) in first

    def _from_prompts(self) -> dict[str, int]:
        """The labels by which the prompts call one side throughout, and never the other."""
        game, turns = self._game, self._game.turns[:-1][:_TURNS_READ]
        calls: dict[int, list[set[tuple[str, text.Wording]]]] = {X: [], O: []}
        for turn in turns:
            calls[O if len(turn.moves) % 2 else X].append(_called(turn.screen.text, game))
        ever = {side: {label for each in called for label, _ in each} for side, called in calls.items()}
        if "player0" in ever[X] | ever[O]:  # it may count from 0 here and from 1 at the end
            return {}
        known = {
            label: side
            for side, called in calls.items()
            if len(called) > 1
            for label, _ in set.intersection(*called)
            if label in _PARTNER and label not in ever[-side]
        }
        if game.computer is not None:
            return known | {
                _PARTNER[label]: -side for label, side in known.items() if _PARTNER[label] not in ever[side]
            }
        return {label: side for label, side in known.items() if known.get(_PARTNER[label]) == -side}


def _chooser(preamble: str) -> str | None:
    """The player who is first asked to choose between X and O, if the question names one."""
    for line in text.sentences(preamble):
        labels = {label for each in clauses(line) for label in each.labels}
        if labels.issuperset(_MARKS) and len(players := (labels & _PARTNER.keys()) - set(_MARKS)) == 1:
            return players.pop()
    return None


def _called(screen: str, game: PlayedGame) -> set[tuple[str, text.Wording]]:
    """The labels in a prompt, or in the nearest line above that has a player's, each with the words around it."""
    called = set()
    for line in reversed(text.sentences(screen)[-_LINES_OF_A_PROMPT if game.computer is None else -1 :]):
        called |= {(label, each.wording) for each in clauses(line, game.marks or ()) for label in each.labels}
        if any(label in _PARTNER and label not in _MARKS for label, _ in called):
            break
    return called
