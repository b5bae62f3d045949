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
            modes = runner.play_all(loop.controls)
            modes += _watched(runner, loop, modes)
            if doubt := worker.call(in_worker.ignored_refusal) if _has_faults(modes) else _doubt(loop, modes):
                row = _refused(contestant, doubt)
            else:
                warnings = runner.warnings(_judged(modes))
                row = replace(_row(contestant, _judged(modes), _left_out(loop, modes), worker), warnings=warnings)
            return replace(row, bad_move=_bad_move(loop, modes) if contestant.code.command else None)
    except WorkerFailure as failure:
        return _refused(contestant, str(failure).replace("It ", "it ", 1))


def _judged(modes: Sequence[Mode]) -> list[Mode]:
    return [mode for mode in modes if mode.findings.faults or not mode.findings.doubt]


def _has_faults(modes: Sequence[Mode]) -> bool:
    return any(mode.findings.faults for mode in modes)


def _doubt(loop: GameLoop, modes: Sequence[Mode]) -> str | None:
    """What stands in the way of `correct`. A mode that is too slow, another game or unwatchable is only left out."""
    doubts = [mode.findings.doubt for mode in modes]
    doubts = [doubt for doubt in doubts if not (isinstance(doubt, OutOfScope) and _judged(modes))]
    return next((str(doubt) for doubt in (*doubts, loop.obstacle) if doubt), None)


def _bad_move(loop: GameLoop, modes: Sequence[Mode]) -> str | None:
    """As `Row.bad_move`. A mode that was on offer and was not played may be a stronger one."""
    if all(controls.computer is None for controls in loop.controls):
        return None
    moves = [mode.bad_move for mode in modes if mode.controls.computer is not None and not mode.plays_itself]
    is_all = all(each.is_dead_end or each.is_shunned for each in _unplayed(loop, modes))
    return moves[-1] if moves and all(moves) and is_all else ""


def _unplayed(loop: GameLoop, modes: Sequence[Mode]) -> list[Branch]:
    """The answers at which what is on offer first parts from what was played."""
    played = prefixes(mode.controls.setup for mode in modes)
    return [each for each in loop.branches if each.setup not in played and each.setup[:-1] in played]


def _watched(runner: ModeRunner, loop: GameLoop, modes: Sequence[Mode]) -> list[Mode]:
    """The modes that play themselves, among the answers that led to no prompt for a move."""
    if _has_faults(modes) or _doubt(loop, modes):
        return []
    playable = prefixes(each.setup for each in loop.controls)
    setups = [each.setup for each in _unplayed(loop, modes) if not each.is_shunned and each.setup not in playable]
    drawn = next((each for each in loop.controls if each.drawing), loop.controls[0])
    return [mode for setup in setups if (mode := runner.watch(drawn, setup))]


def _left_out(loop: GameLoop, modes: Sequence[Mode]) -> str:
    """A sentence on what the program offers and the verdict does not cover, if there is any such thing."""
    judged, tried = _judged(modes), {mode.controls.setup for mode in modes}
    left = [each for each in _unplayed(loop, judged) if not each.is_dead_end or each.setup in tried]
    branches = list(dict.fromkeys(repr(", ".join(each.setup)) for each in left))
    if len(branches) > _MOST_BRANCHES_NAMED:
        branches[_MOST_BRANCHES_NAMED:] = ["others"]
    parts = [f"what follows the answers {' or '.join(branches)}"] if branches else []
    if kinds := dict.fromkeys(mode.kind for mode in judged if mode.findings.rematch_left_out):
        parts.append(f"a second game in the same run {' or '.join(kinds)}")
    return f" Not covered: {'; '.join(parts)}." if parts else ""


def _refused(contestant: Contestant, obstacle: str) -> Row:
    return row_of(contestant, GAME, Verdict.UNSUPPORTED, message=not_judged(obstacle))


def _row(contestant: Contestant, modes: Sequence[Mode], left_out: str, worker: Worker) -> Row:
    faults = [(fault, mode) for mode in modes for fault in mode.findings.faults]
    shortest, shown = min(faults, key=lambda each: length(each[0]), default=(None, modes[0]))
    names = shown.controls.cell_names
    kinds = " and ".join(dict.fromkeys(mode.kind for mode in modes))
    row = row_of(
        replace(contestant, reading=f"a console game, {kinds}, with moves typed as {names[0]!r} to {names[-1]!r}"),
        GAME,
        Verdict.WRONG if faults else Verdict.CORRECT,
        coverage=Coverage.SAMPLED,
        cases=sum(mode.findings.games for mode in modes),
        failures=len(faults),
        cell_names=names,
    )
    if not shortest:
        return counted(row, "game", f".{left_out}")
    return _with_fault(row, contestant, shortest, shown, worker)


def _with_fault(row: Row, contestant: Contestant, fault: Fault, mode: Mode | None, worker: Worker) -> Row:
    """There is no mode for a crash that comes before any game."""
    is_by_chance = mode is not None and (mode.plays_itself or mode.controls.computer is not None)
    example = _counterexample(contestant, fault, is_by_chance=is_by_chance)
    said = mode.findings.said if mode else None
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
        expected=_truth(game, referee.outcome),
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
    which = "the second game" if game.earlier else "the game"
    if outcome is None or outcome == DRAW:
        return f"{which} is not over" if outcome is None else f"{which} is a draw"
    if game.computer is not None:
        return f"the {'computer' if outcome == game.computer else 'player'} has won {which}"
    if game.marks and [mark.upper() for mark in game.marks] == [MARKS[X], MARKS[O]]:
        return f"{MARKS[outcome]} has won {which}"
    mark = f" ({game.marks[outcome == O]})" if game.marks else ""
    return f"the {'first' if outcome == X else 'second'} player{mark} has won {which}"


def _last_lines(screen: Screen) -> str:
    lines = [line[:200].rstrip() for line in screen.text.split("\n")]
    return "\n".join("\n".join(lines).strip("\n").split("\n")[-_LINES_SHOWN:])
