"""How a function did as a win check under one reading, and what the pattern of its faults says of that reading."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from harness.user_scripts.conventions import probes, win_answers
from harness.user_scripts.conventions.boards import Grid
from harness.user_scripts.conventions.calls import LAST_MOVE
from harness.user_scripts.conventions.observe import Channel, Stop
from harness.user_scripts.conventions.probes import Probe
from harness.user_scripts.conventions.win_answers import NO_CALL, WINS, WON_BY, AnswerKind, AnswerMeanings, Meaning
from harness.user_scripts.inference.search import Trial
from strategies import O, X

if TYPE_CHECKING:
    from harness.user_scripts.inference.win_examiner import WinExaminer

MOSTLY_RIGHT, NEARLY_ALL = 0.7, 0.8
_PROBES_PER_CELL = 3


@dataclass(frozen=True, eq=False)
class WinTrial(Trial):
    examiner: "WinExaminer"
    answers: AnswerMeanings
    results: dict[Probe, Meaning | None]
    """None where the call failed."""
    said: dict[Probe, AnswerKind]
    unreached: int | None = None
    """The line of a result for another player that never ran, where our reading may be the cause."""

    @cached_property
    def skipped(self) -> set[Probe]:
        """Where the program does not call it."""
        return {probe for probe, said in self.said.items() if said == NO_CALL}

    @cached_property
    def misnamed(self) -> list[Probe]:
        """The wins that it gives to the other player."""
        return [probe for probe in self.faults if probe.outcome and self.results[probe] is WON_BY[-probe.outcome]]

    @cached_property
    def faults(self) -> list[Probe]:
        return [probe for probe, meaning in self.results.items() if not (meaning and self._is_right(probe, meaning))]

    @cached_property
    def hits(self) -> set[Probe]:
        return {probe for probe, meaning in self.results.items() if probe.outcome and meaning in WINS}

    def recall(self, *sides: int) -> float:
        wins = [probe for probe in self.results if probe.outcome in (sides or (X, O))]
        return sum(probe in self.hits for probe in wins) / (len(wins) or 1)

    @cached_property
    def discrimination(self) -> float:
        """The rate of wins found, less the rate of false wins: 1 for right code, 0 for any other function."""
        going = [probe for probe in self.results if probe.outcome is None]
        crowded = [probe for probe in going if not probe.has_empty_line] or going  # where a wrong blank does not show
        rates = (sum(self.results[probe] in WINS for probe in some) / (len(some) or 1) for some in (going, crowded))
        return self.recall() - min(rates)

    @property
    def echoes_the_last_move(self) -> bool:
        """Does its answer follow from that cell alone? Wins end on some cells more often, so that beats chance."""
        if not self.call.uses(*LAST_MOVE):
            return False
        said = {(probe.moves[-1], meaning in WINS) for probe, meaning in self.results.items() if probe.moves}
        is_sampled_well = len(self.results) > _PROBES_PER_CELL * len(said)
        return is_sampled_well and len(said) == len(dict(said))

    @property
    def finds_only_wins(self) -> bool:
        """However few it finds."""
        return self.discrimination > NEARLY_ALL * self.recall()

    @property
    def score(self) -> float:
        return self.discrimination - len(self.faults) / len(self.results)

    @property
    def is_conclusive(self) -> bool:
        return not self.unreached and (not self.faults or self.misreports_the_end)

    @property
    def confuses_win_and_draw(self) -> bool:
        """Is its one fault to call a win on the last cell a draw, or a draw a win? No misreading could cause that."""
        faults = {(bool(probe.outcome), len(probe.moves), self.results[probe]) for probe in self.faults}
        full = self.call.game.cells
        return faults in ({(True, full, Meaning.DRAW)}, {(False, full, Meaning.X_WON)})

    @property
    def misreports_the_end(self) -> bool:
        """Does it confuse those, or name the winner rightly on most lines and wrongly on some? No misreading does."""
        is_rare = self.only_loses_wins and len(self.faults) < len(self.hits) * (1 - MOSTLY_RIGHT)
        return self.confuses_win_and_draw or (bool(self.misnamed) and is_rare)

    @property
    def finds_every_direction(self) -> bool:
        """On a large board, no wrong reading leads to wins of both players in all four directions, and no false one."""
        directions, sides = {probe.direction for probe in self.hits}, {probe.outcome for probe in self.hits}
        return self.call.game.k > 3 and self.finds_only_wins and (len(directions), len(sides)) == (4, 2)

    @property
    def is_surely_a_check(self) -> bool:
        """Do its answers alone show that it is a whole win check, and that we read it rightly?"""
        return not self.faults or self.finds_every_direction

    @property
    def only_loses_wins(self) -> bool:
        return bool(self.faults) and all(probe.outcome for probe in self.faults)

    @property
    def misses_whole_lines(self) -> bool:
        """Are its only faults lines that it never finds, among others that it always does?"""
        found = {(probe.line, probe.outcome) for probe in self.hits if len(probe.line) == self.call.game.k}
        missed = [(probe.line, probe.outcome) for probe in self.faults]
        is_erratic = sum(line in found for line in missed) > len(missed) / 2
        return self.call.game == probes.CLASSIC and all(side for _, side in missed) and not is_erratic

    @property
    def bears_out_its_board(self) -> bool:
        """A board that we only guessed is the right one if the code finds whole lines on it, and nothing else."""
        is_simple = isinstance(self.call.form, Grid) and not self.call.uses(*LAST_MOVE)
        return is_simple and self.misses_whole_lines and not self.errors

    @cached_property
    def bears_out_its_letters(self) -> bool:
        """Does it find most wins of both players, on a board of letters? Other letters could only hide a fault."""
        has_letters = isinstance(self.call.marks[0], str) and isinstance(self.call.form, Grid)
        return has_letters and min(map(self.recall, (X, O))) > MOSTLY_RIGHT

    @property
    def preference(self) -> tuple[bool, bool, float]:
        """Among the places for an answer. A result that is mostly right is it, even if what is printed is more so."""
        only_stops = {said.text for said, _ in self.answers.entries} <= {"None", repr(Stop.STOPPED)}
        returns = self.answers.source is Channel.RESULT and self.discrimination > MOSTLY_RIGHT and not only_stops
        return returns, not only_stops, round(self.score, 3)

    def beats(self, likelier: Trial) -> bool:
        """A longer run holds a shorter one, so a faulty check for five also finds many runs of six."""
        assert isinstance(likelier, WinTrial)
        is_longer = likelier.finds_only_wins and self.call.game.k > likelier.call.game.k > 3
        return super().beats(likelier) and (self.is_conclusive or not is_longer)

    def _is_right(self, probe: Probe, meaning: Meaning) -> bool:
        if probe.outcome is None and meaning in (Meaning.DRAW, Meaning.OVER):
            return not probes.can_be_won(self.call.game, probe.moves)
        return win_answers.fits(meaning, probe, self.answers.knows_draws)


def faults_of(chosen: list[WinTrial]) -> list[Probe]:
    """The faults of a check in one function or in several."""
    found = set().union(*(part.hits for part in chosen))
    return [probe for part in chosen for probe in part.faults if probe not in found or len(chosen) == 1]
