"""Making a row of what the games on a console program showed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.games.notation import MARKS, format_board
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.results import Counterexample, Row, SourceLine
from harness.settings import Settings
from harness.tasks import evidence_in_worker
from harness.tasks.rows import counted, row_of
from harness.tasks.whole_game import in_worker, written_tests
from harness.tasks.whole_game.announcements import OutOfScope
from harness.tasks.whole_game.faults import Fault
from harness.tasks.whole_game.in_worker import GAME, not_judged
from harness.tasks.whole_game.trials import Mode, ModeRunner, length
from harness.terms import Coverage, Verdict
from harness.user_scripts.console import ConsoleGame, GameLoop
from harness.user_scripts.console.games import DRAW
from harness.user_scripts.console.player import Turn
from harness.user_scripts.console.program import Screen, State
from harness.user_scripts.console.search import Branch, prefixes
from harness.workers import tracebacks
from harness.workers.worker import Worker, WorkerFailure
from strategies import O, X

_SCRIPT_SECONDS, _COMMAND_SECONDS = 15.0, 150.0
_LINES_SHOWN = 25
_MOST_BRANCHES_NAMED = 4


def verify(contestant: Contestant, settings: Settings) -> Row:
    seconds = settings.budget or (_COMMAND_SECONDS if contestant.code.command else _SCRIPT_SECONDS)
    try:
        with Worker(settings) as worker:
            loop = worker.call_patiently(in_worker.start, contestant.code, seconds)
            if loop.crash:
                fault = Fault(ConsoleGame(None, None, 0, [turn := Turn((), loop.crash)]), turn, loop.crash.error)
                row = row_of(contestant, GAME, Verdict.WRONG, coverage=Coverage.SAMPLED, cases=1, failures=1)
                return _with_fault(row, contestant, fault, None, worker)
            runner = ModeRunner(worker, settings, seconds, is_command=bool(contestant.code.command))
            played = runner.play_all(loop.controls)
            trials = played + _watched(runner, loop, played)
            bad_move = _bad_move(loop, trials) if contestant.code.command else None
            if doubt := worker.call(in_worker.ignored_refusal) if _has_faults(trials) else _doubt(loop, trials):
                return replace(_refused(contestant, doubt), bad_move=bad_move)
            first_of_a_kind = {trial.kind: trial.controls for trial in reversed(_judged(played))}.values()
            warnings = [runner.try_taken_cell(controls) for controls in first_of_a_kind]
            warnings += [trial.findings.warning for trial in _judged(trials)]
            distinct = tuple(f"{what}. {how}" for what, how in dict(filter(None, warnings)).items())
            return replace(
                _row(contestant, _judged(trials), distinct, _left_out(loop, trials), worker), bad_move=bad_move
            )
    except WorkerFailure as failure:
        return _refused(contestant, str(failure).replace("It ", "it ", 1))


def _judged(trials: Sequence[Mode]) -> list[Mode]:
    return [trial for trial in trials if trial.findings.faults or not trial.findings.doubt]


def _has_faults(trials: Sequence[Mode]) -> bool:
    return any(trial.findings.faults for trial in trials)


def _doubt(loop: GameLoop, trials: Sequence[Mode]) -> str | None:
    """What stands in the way of `correct`. A mode that is too slow, another game or unwatchable is only left out."""
    doubts = [trial.findings.doubt for trial in trials]
    doubts = [doubt for doubt in doubts if not (isinstance(doubt, OutOfScope) and _judged(trials))]
    return next((str(doubt) for doubt in (*doubts, loop.obstacle) if doubt), None)


def _bad_move(loop: GameLoop, trials: Sequence[Mode]) -> str | None:
    """As `Row.bad_move`. A mode that was on offer and was not played may be a stronger one."""
    if all(controls.computer is None for controls in loop.controls):
        return None
    moves = [
        trial.findings.bad_move for trial in trials if trial.controls.computer is not None and not trial.plays_itself
    ]
    is_all = all(each.is_dead_end or each.is_shunned for each in _unplayed(loop, trials))
    return moves[-1] if moves and all(moves) and is_all else ""


def _unplayed(loop: GameLoop, trials: Sequence[Mode]) -> list[Branch]:
    """The answers at which what is on offer first parts from what was played."""
    played = prefixes(trial.controls.setup for trial in trials)
    return [each for each in loop.branches if each.setup not in played and each.setup[:-1] in played]


def _watched(runner: ModeRunner, loop: GameLoop, trials: Sequence[Mode]) -> list[Mode]:
    """The modes that play themselves, among the answers that led to no prompt for a move."""
    if _has_faults(trials) or _doubt(loop, trials):
        return []
    playable = prefixes(each.setup for each in loop.controls)
    setups = [each.setup for each in _unplayed(loop, trials) if not each.is_shunned and each.setup not in playable]
    drawn = next((each for each in loop.controls if each.drawing), loop.controls[0])
    return [trial for setup in setups if (trial := runner.watch(drawn, setup))]


def _left_out(loop: GameLoop, trials: Sequence[Mode]) -> str:
    """A sentence on what the program offers and the verdict does not cover, if there is any such thing."""
    judged, tried = _judged(trials), {trial.controls.setup for trial in trials}
    left = [each for each in _unplayed(loop, judged) if not each.is_dead_end or each.setup in tried]
    branches = list(dict.fromkeys(repr(", ".join(each.setup)) for each in left))
    if len(branches) > _MOST_BRANCHES_NAMED:
        branches[_MOST_BRANCHES_NAMED:] = ["others"]
    parts = [f"what follows the answers {' or '.join(branches)}"] if branches else []
    if kinds := dict.fromkeys(trial.kind for trial in judged if trial.findings.rematch_left_out):
        parts.append(f"a second game in the same run {' or '.join(kinds)}")
    return f" Not covered: {'; '.join(parts)}." if parts else ""


def _refused(contestant: Contestant, obstacle: str) -> Row:
    return row_of(contestant, GAME, Verdict.UNSUPPORTED, message=not_judged(obstacle))


def _row(
    contestant: Contestant, trials: Sequence[Mode], warnings: tuple[str, ...], left_out: str, worker: Worker
) -> Row:
    faults = [(fault, trial) for trial in trials for fault in trial.findings.faults]
    shortest, shown = min(faults, key=lambda each: length(each[0]), default=(None, trials[0]))
    names = shown.controls.cell_names
    kinds = " and ".join(dict.fromkeys(trial.kind for trial in trials))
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
    return _with_fault(row, contestant, shortest, shown, worker)


def _with_fault(row: Row, contestant: Contestant, fault: Fault, trial: Mode | None, worker: Worker) -> Row:
    """There is no trial for a crash that comes before any game."""
    is_by_chance = trial is not None and (trial.plays_itself or trial.controls.computer is not None)
    example = _counterexample(contestant, fault, is_by_chance=is_by_chance)
    said = trial.findings.said if trial else None
    sentence = f"When {example.expected}, {example.got}."
    if not contestant.code.command:
        screen = fault.turn.screen
        words = [line for line in said.false_lines(fault.game, fault.turn) if line in screen.text] if said else []
        row = replace(row, test=written_tests.body(Path(contestant.code.path or "").name, fault, said, sentence))
        with suppress(WorkerFailure):
            lines = worker.call(evidence_in_worker.lines_behind, screen, fault.game.seed, words, _SCRIPT_SECONDS)
            example = replace(example, lines=tuple(SourceLine(*line) for line in lines))
            if screen.state is not State.HUNG and worker.call(evidence_in_worker.passes, row.test or ""):
                row = replace(row, test="")
    return counted(replace(row, counterexample=example), "game", f". {sentence}")


def _counterexample(contestant: Contestant, fault: Fault, *, is_by_chance: bool) -> Counterexample:
    game, screen = fault.game, fault.turn.screen
    referee = Referee(GAME, fault.turn.moves)
    return Counterexample(
        moves=fault.turn.moves,
        board=format_board(GAME, referee.board),
        expected=_truth(game, referee.outcome).replace("the game", "the second game" if game.earlier else "the game"),
        got=f"it {fault.did}",
        winning_cells=referee.winning_cells(),
        returned_at=tracebacks.place(contestant.code, [screen.place] if screen.place else []),
        seed=game.seed if is_by_chance and not contestant.code.command else None,
        keys=screen.keys,
        printed=_last_lines(screen),
    )


def _truth(game: ConsoleGame, outcome: int | None) -> str:
    if not game.moves and not game.earlier:
        return "the game is starting"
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
