"""Playing enough games on a console program, and making a row of what they showed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from harness.games.notation import MARKS, format_board
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.results import Counterexample, Row
from harness.settings import Settings
from harness.tasks.rows import counted, row_of
from harness.tasks.whole_game import in_worker
from harness.tasks.whole_game.faults import Fault, Findings, examine
from harness.tasks.whole_game.in_worker import GAME, not_judged
from harness.tasks.whole_game.outcomes import DRAW
from harness.terms import Coverage, Verdict
from harness.user_scripts.console import Controls, PlayedGame, sample_games
from harness.user_scripts.console.program import Screen
from harness.workers import tracebacks
from harness.workers.worker import Worker, WorkerFailure
from strategies import O, X

_MOST_GAMES = 160
_MOST_GAMES_OF_A_FURTHER_SETUP = 60
_ENOUGH_FOR_TWO, _ENOUGH_AGAINST_COMPUTER = 60, 20
"""The first 60 games have each line for each player, each line on a full board, draws and every near miss."""
_ENOUGH_TO_ACCUSE = 24
_BATCH = 4
_SCRIPT_SECONDS, _COMMAND_SECONDS = 15.0, 150.0
_SHARE_FOR_SPARE_GAMES = 0.1
_LEAST_PATIENCE = 2.0
_LINES_SHOWN = 25
_REPLAYS = 3
_FIRST_GAMES = (0, 3, 1, 4, 2), (0, 3, 1, 4, 6, 5), (0, 4, 1, 2, 6, 3, 5, 7, 8)
_SECOND_GAMES = (8, 4, 7, 6, 2, 5, 3, 1, 0), (6, 0, 7, 1, 8)
"""Each outcome, then a draw or a win in the same run: what is left over from the first shows in the second."""
_MOST_BRANCHES_NAMED = 4


@dataclass(frozen=True)
class _Trial:
    controls: Controls
    findings: Findings


def verify(contestant: Contestant, settings: Settings) -> Row:
    seconds = settings.budget or (_COMMAND_SECONDS if contestant.code.command else _SCRIPT_SECONDS)
    try:
        with Worker(settings) as worker:
            setups = worker.call_patiently(in_worker.start, contestant.code, seconds)
            runner = _TrialRunner(worker, settings, seconds, is_command=bool(contestant.code.command))
            trials = runner.play_all(setups)
            judged = [trial for trial in trials if trial.findings.faults or not trial.findings.doubt]
            if not judged:
                return _refused(contestant, trials[0].findings.doubt or "")
            warnings = [runner.try_taken_cell(controls) for controls in _one_of_each_kind(judged)]
    except WorkerFailure as failure:
        return _refused(contestant, str(failure).replace("It ", "it ", 1))
    played = [trial.controls for trial in judged]
    doubts = {trial.controls: trial.findings.doubt for trial in trials}
    warnings += [
        f"It was not judged after the answers {', '.join(each.setup)}: {doubts.get(each) or 'there was no time'}."
        for each in setups
        if each not in played and (each in doubts or _kind(each) not in map(_kind, played))
    ]
    distinct = tuple({each.partition(".")[0]: each for each in warnings if each}.values())
    return _row(contestant, judged, distinct, _left_out(setups, judged))


def _left_out(setups: Sequence[Controls], judged: Sequence[_Trial]) -> str:
    """A sentence on what the program offers and the verdict does not cover, if there is any such thing."""
    played = {trial.controls.setup[:count] for trial in judged for count in range(len(trial.controls.setup) + 1)}
    offered = dict.fromkeys(branch for controls in setups for branch in controls.branches)
    branches = [repr(", ".join(each)) for each in offered if each not in played and each[:-1] in played]
    if len(branches) > _MOST_BRANCHES_NAMED:
        branches[_MOST_BRANCHES_NAMED:] = ["others"]
    parts = [f"what follows the answers {' or '.join(branches)}"] if branches else []
    if kinds := dict.fromkeys(_kind(trial.controls) for trial in judged if trial.findings.rematch_left_out):
        parts.append(f"a second game in the same run {' or '.join(kinds)}")
    return f" Not covered: {'; '.join(parts)}." if parts else ""


def _refused(contestant: Contestant, obstacle: str) -> Row:
    return row_of(contestant, GAME, Verdict.UNSUPPORTED, message=not_judged(obstacle))


class _TrialRunner:
    """Has a worker play the games of each set-up, within the budget."""

    def __init__(self, worker: Worker, settings: Settings, seconds: float, *, is_command: bool) -> None:
        self._worker, self._settings, self._seconds, self._is_command = worker, settings, seconds, is_command
        self._spent = 0.0
        self._patience = seconds / 2

    def play_all(self, setups: Sequence[Controls]) -> list[_Trial]:
        """Every kind of game is played, and further set-ups of a kind only while that is cheap."""
        trials: list[_Trial] = []
        for controls in sorted(setups, key=lambda each: each.computer is not None):
            is_new = _kind(controls) not in (_kind(trial.controls) for trial in trials if not trial.findings.doubt)
            is_wrong = any(trial.findings.faults for trial in trials)
            if self._has_spare_time or (is_new and not is_wrong and self._spent < self._seconds):
                trials.append(
                    _Trial(controls, self._try(controls, _MOST_GAMES if is_new else _MOST_GAMES_OF_A_FURTHER_SETUP))
                )
        return trials

    def try_taken_cell(self, controls: Controls) -> str | None:
        return self._worker.call(in_worker.try_taken_cell, controls, self._patience)

    @property
    def _has_spare_time(self) -> bool:
        return self._spent < self._seconds * _SHARE_FOR_SPARE_GAMES

    def _try(self, controls: Controls, most: int) -> Findings:
        enough = _ENOUGH_FOR_TWO if controls.computer is None else _ENOUGH_AGAINST_COMPUTER
        games = self._play(controls, enough, most)
        findings = examine(games)
        if len(games) < min(enough, _ENOUGH_TO_ACCUSE):  # too few to learn its announcements from
            findings = replace(findings, faults=[each for each in findings.faults if _needs_no_learning(each)])
        if findings.faults and controls.computer is None and not self._recurs(controls, games, findings.faults):
            return replace(findings, faults=(), doubt="it does not always answer the same keys in the same way")
        if len(games) < enough:
            return replace(findings, doubt=f"it is too slow for {enough} games in {self._seconds:g} s (--budget)")
        if findings.faults or findings.doubt or not controls.marks or controls.computer is not None:
            return findings
        again = (
            self._worker.call(in_worker.play_again, controls, first, second, self._patience)
            for first, second in product(_FIRST_GAMES, _SECOND_GAMES)
        )
        return examine(games, list(filter(None, again)))

    def _play(self, controls: Controls, enough: int, most: int) -> list[PlayedGame]:
        wanted = [(moves, self._settings.seed + index) for index, moves in enumerate(sample_games(most))]
        games: list[PlayedGame] = []
        slowest, spent_before, self._patience = 0.0, self._spent, self._seconds / 2
        while batch := wanted[len(games) :][: _BATCH if games else 1]:
            played, seconds = self._worker.call(in_worker.play, controls, batch, self._patience)
            games, self._spent, slowest = games + played, self._spent + seconds, max(slowest, seconds)
            self._patience = _LEAST_PATIENCE + 4 * slowest
            needed = (self._spent - spent_before) / len(games) * min(enough, _ENOUGH_TO_ACCUSE)
            if games[-1].hung or self._spent > self._seconds or (len(games) > _BATCH and needed > self._seconds):
                break
            if not self._has_spare_time and (
                len(games) >= enough or (len(games) >= _ENOUGH_TO_ACCUSE and examine(games).faults)
            ):
                break
        return games

    def _recurs(self, controls: Controls, games: list[PlayedGame], faults: Sequence[Fault]) -> bool:
        """Another process may have been read too soon, so its shortest fault must show twice. A script cannot be."""
        if not self._is_command:
            return True
        game = min(faults, key=_length).game
        again, _ = self._worker.call(in_worker.play, controls, [(game.moves, game.seed)] * _REPLAYS, self._patience)
        return len(examine(games + again).faults) > len(faults)


def _length(fault: Fault) -> int:
    return len(fault.turn.screen.keys)


def _needs_no_learning(fault: Fault) -> bool:
    return bool(fault.turn.screen.error) or (fault.game.hung and Referee(GAME, fault.turn.moves).outcome is not None)


def _kind(controls: Controls) -> str:
    return "between two players" if controls.computer is None else "against the computer"


def _one_of_each_kind(trials: Sequence[_Trial]) -> list[Controls]:
    return list({_kind(trial.controls): trial.controls for trial in reversed(trials)}.values())


def _row(contestant: Contestant, trials: Sequence[_Trial], warnings: tuple[str, ...], left_out: str) -> Row:
    faults = [(fault, trial.controls) for trial in trials for fault in trial.findings.faults]
    shortest = min(faults, key=lambda each: _length(each[0]), default=None)
    controls = shortest[1] if shortest else trials[0].controls
    names = controls.cell_names
    kinds = " and ".join(dict.fromkeys(_kind(trial.controls) for trial in trials))
    row = row_of(
        replace(contestant, reading=f"a console game, {kinds}, with moves typed as {names[0]!r} to {names[-1]!r}"),
        GAME,
        Verdict.WRONG if faults else Verdict.CORRECT,
        coverage=Coverage.SAMPLED,
        cases=sum(trial.findings.games for trial in trials),
        failures=len(faults),
        warnings=warnings,
        cell_names=names,
    )
    if not shortest:
        return counted(row, "game", f".{left_out}")
    example = _counterexample(contestant, shortest[0])
    return counted(replace(row, counterexample=example), "game", f". When {example.expected}, {example.got}.")


def _counterexample(contestant: Contestant, fault: Fault) -> Counterexample:
    game, screen = fault.game, fault.turn.screen
    referee = Referee(GAME, fault.turn.moves)
    return Counterexample(
        moves=fault.turn.moves,
        board=format_board(GAME, referee.board),
        expected=_truth(game, referee.outcome).replace("the game", "the second game" if game.earlier else "the game"),
        got=f"it {fault.did}",
        winning_cells=referee.winning_cells(),
        returned_at=tracebacks.place(contestant.code, [screen.place] if screen.place else []),
        seed=None if game.computer is None or contestant.code.command else game.seed,
        keys=screen.keys,
        printed=_last_lines(screen),
    )


def _truth(game: PlayedGame, outcome: int | None) -> str:
    if outcome is None or outcome == DRAW:
        return "the game is not over" if outcome is None else "the game is a draw"
    if game.computer is not None:
        return f"the {'computer' if outcome == game.computer else 'player'} has won the game"
    if game.marks and [mark.upper() for mark in game.marks] == [MARKS[X], MARKS[O]]:
        return f"{MARKS[outcome]} has won the game"
    mark = f" ({game.marks[outcome == O]})" if game.marks else ""
    return f"the {'first' if outcome == X else 'second'} player{mark} has won the game"


def _last_lines(screen: Screen) -> str:
    lines = [line[:200].rstrip() for line in screen.text.split("\n")]
    return "\n".join("\n".join(lines).strip("\n").split("\n")[-_LINES_SHOWN:])
