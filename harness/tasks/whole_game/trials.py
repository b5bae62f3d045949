"""Playing enough games on each set-up of a console program, within the budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeVar

from harness.settings import Settings
from harness.tasks.whole_game import in_worker
from harness.tasks.whole_game.announcements import OutOfScope, Unclear
from harness.tasks.whole_game.faults import Fault, Findings, examine, examine_self_play, late_move
from harness.user_scripts.console import ConsoleGame, Controls, player, sample_games, spectator, taken_cell
from harness.user_scripts.console.games import Moves, outcome_of
from harness.user_scripts.console.search import Setup
from harness.workers.worker import Worker

_ENOUGH = 60
"""Between two players, these have each line for each player, each line on a full board, draws and every near miss."""
_USUAL, _MOST_AGAINST_COMPUTER = 160, 400
_ENOUGH_TO_ACCUSE = 24
_BATCH = 8
_SHARE_FOR_SPARE_GAMES, _SHARE_FOR_WATCHING = 0.08, 0.2
_MOST_SECONDS_BEFORE_A_FURTHER_SETUP = 20.0
_LEAST_PATIENCE = 2.0
_MARKS_OF_AN_OPENING = 5
"""Before there are so many, a computer may think for longer than it has in any game so far."""
_REPLAYS = 3
_FURTHER_SECOND_GAMES = 12
_SECOND_GAMES = (8, 4, 7, 6, 2, 5, 3, 1, 0), None, (6, 0, 7, 1, 8), (8, 0, 7, 1, 3, 2), (4, 8, 2, 6, 7, 1, 3, 5, 0)
"""What is left over from a first game shows in these. None declines a second game."""
T = TypeVar("T")


@dataclass(frozen=True)
class Mode:
    """What the games on one set-up showed."""

    controls: Controls
    findings: Findings
    plays_itself: bool = False

    @property
    def kind(self) -> str:
        if self.plays_itself:
            return "with the computer on both sides"
        return "between two players" if self.controls.computer is None else "against the computer"

    @property
    def games(self) -> Sequence[ConsoleGame]:
        return self.findings.said.games if self.findings.said else ()

    @property
    def bad_move(self) -> str | None:
        """Words for the earliest bad move of the computer. Any opening move will do."""
        replies = [turn for game in self.games for turn in game.computers_turns if len(turn.moves) > 1]
        replies.sort(key=lambda turn: len(turn.moves))
        return next(filter(None, (player.bad_move(turn, self.controls) for turn in replies)), None)


def length(fault: Fault) -> int:
    return len(fault.turn.screen.keys)


class ModeRunner:
    def __init__(self, worker: Worker, settings: Settings, seconds: float, *, is_command: bool) -> None:
        self._worker, self._seed, self._seconds, self._is_command = worker, settings.seed, seconds, is_command
        self._spent = 0.0
        self._patience = _LEAST_PATIENCE

    def play_all(self, setups: Sequence[Controls]) -> list[Mode]:
        """Two players come first, then each side of the computer. Once a fault is found, the rest needs spare time."""
        modes: list[Mode] = []
        first_of_a_side = {controls.computer: controls for controls in reversed(setups)}.values()
        for controls in sorted(setups, key=lambda each: (each not in first_of_a_side, each.computer is not None)):
            is_wrong = any(mode.findings.faults for mode in modes)
            is_new = all(mode.controls.computer != controls.computer or mode.findings.doubt for mode in modes)
            limit = self._seconds if is_new else min(self._seconds / 3, _MOST_SECONDS_BEFORE_A_FURTHER_SETUP)
            if self._has_spare_time or (not is_wrong and self._spent < limit):
                modes.append(Mode(controls, self._try(controls, _USUAL if is_new else _ENOUGH)))
        return modes

    def watch(self, controls: Controls, setup: Setup) -> Mode | None:
        """None unless the program plays by itself after these answers. `controls` say how it draws its board."""
        games: list[ConsoleGame] = []
        limit = self._spent + self._seconds * _SHARE_FOR_WATCHING
        while len(games) < _ENOUGH and self._spent < min(limit, self._seconds):
            seed, patience = self._seed + len(games), limit - self._spent
            game = self._call(spectator.watch, controls, setup, seed, patience)
            if games and game.hung and outcome_of(game.moves) is None:  # the time is up
                break
            games.append(game)
            if game.hung or not games[0].in_step:
                break
        findings = examine_self_play(games)
        return Mode(replace(controls, setup=setup), findings, plays_itself=True) if findings else None

    def warnings(self, modes: Sequence[Mode]) -> tuple[str, ...]:
        """Each once, with one way to see it."""
        first_of_a_kind = {mode.kind: mode.controls for mode in reversed(modes) if not mode.plays_itself}
        found = [self._call(taken_cell.warning, controls, self._patience) for controls in first_of_a_kind.values()]
        found += [late_move(mode.games) for mode in modes]
        return tuple(f"{what}. {how}" for what, how in dict(filter(None, found)).items())

    def _call(self, action: Callable[..., T], *arguments: object) -> T:
        """Have the worker do something with the program, and charge its time to the budget."""
        result, seconds = self._worker.call(in_worker.timed, action, *arguments)
        self._spent += seconds
        return result

    @property
    def _has_spare_time(self) -> bool:
        return self._spent < self._seconds * _SHARE_FOR_SPARE_GAMES

    def _try(self, controls: Controls, count: int) -> Findings:
        wanted = list(enumerate(sample_games(_MOST_AGAINST_COMPUTER), self._seed))
        games = self._play(controls, wanted[:count])
        findings = examine(controls, games)
        if count == _USUAL and controls.computer is not None and self._has_spare_time and not findings.faults:
            games += self._play(controls, wanted[count:], only_in_spare_time=True)
            findings = examine(controls, games)
        if len(games) < _ENOUGH_TO_ACCUSE:  # too few to learn its announcements from
            plain = [fault for fault in findings.faults if fault.turn.screen.error or fault.game.hung]
            findings = replace(findings, faults=plain)
        if findings.faults and controls.computer is None and not self._recurs(controls, games, findings.faults):
            words = "it does not always answer the same keys in the same way"
            return replace(findings, faults=(), doubt=Unclear(words))
        if len(games) < _ENOUGH:
            words = f"it is too slow for {_ENOUGH} games in {self._seconds:g} s (--budget)"
            return replace(findings, doubt=OutOfScope(words))
        if findings.faults or findings.doubt or not findings.rematch_left_out:
            return findings
        return examine(controls, games, self._play_on(controls, games))

    def _play(
        self, controls: Controls, wanted: list[tuple[int, Moves]], *, only_in_spare_time: bool = False
    ) -> list[ConsoleGame]:
        if controls.computer is not None:  # games with one first move can share the computer's slowest search
            wanted = sorted(wanted, key=lambda each: each[1][0])
        games: list[ConsoleGame] = []
        slowest = 0.0
        while batch := wanted[len(games) :][: _BATCH if games and self._has_spare_time else 1]:
            before = self._spent
            played = self._call(player.play_each, controls, batch, self._patience)
            if played[-1].hung and len(played[-1].moves) < _MARKS_OF_AN_OPENING and self._patience < self._seconds / 2:
                self._patience, self._spent = self._seconds / 2, before
                continue
            games += played
            if games[-1].hung or self._spent > self._seconds:
                break
            slowest = max(slowest, self._spent - before)
            self._patience = _LEAST_PATIENCE + 4 * slowest
            if not self._has_spare_time and (only_in_spare_time or self._can_stop(controls, games)):
                break
        return games

    def _can_stop(self, controls: Controls, games: list[ConsoleGame]) -> bool:
        if self._is_command and controls.computer is None and len(games) >= _ENOUGH:
            return True
        return len(games) % _ENOUGH_TO_ACCUSE == 0 and bool(examine(controls, games).faults)

    def _play_on(self, controls: Controls, games: Sequence[ConsoleGame]) -> list[ConsoleGame]:
        """Each outcome, then each second game: all of them for as long as that is cheap."""
        firsts = {outcome_of(game.moves): game for game in games if game.turns[-1].screen.waits}
        played, before = list[ConsoleGame](), self._spent
        for second, first in product((*_SECOND_GAMES, *sample_games(_FURTHER_SECOND_GAMES)), firsts.values()):
            played.append(self._call(player.play_on, controls, first.wanted, first.seed, second, self._patience))
            if self._spent - before > self._seconds * _SHARE_FOR_SPARE_GAMES * (2 if len(played) < len(firsts) else 1):
                break
        return played

    def _recurs(self, controls: Controls, games: list[ConsoleGame], faults: Sequence[Fault]) -> bool:
        """Another process may have been read too soon, so its shortest fault must show twice. A script cannot be."""
        if not self._is_command:
            return True
        game = min(faults, key=length).game
        again = self._call(player.play_each, controls, [(game.seed, game.moves)] * _REPLAYS, self._patience)
        return len(examine(controls, games + again).faults) > len(faults)
