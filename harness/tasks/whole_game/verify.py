"""Making a row of what the games on a console program showed."""

from collections.abc import Sequence
from dataclasses import replace

from harness.games.notation import MARKS, format_board
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.results import Counterexample, Row
from harness.settings import Settings
from harness.tasks.rows import counted, row_of
from harness.tasks.whole_game import in_worker
from harness.tasks.whole_game.faults import OTHER_RULES, TOO_SLOW, Fault, typed
from harness.tasks.whole_game.in_worker import GAME, not_judged
from harness.tasks.whole_game.outcomes import DRAW
from harness.tasks.whole_game.trials import Trial, TrialRunner, kind_of, length
from harness.terms import Coverage, Verdict
from harness.user_scripts.console import Controls, PlayedGame
from harness.user_scripts.console.program import Screen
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
            setups = worker.call_patiently(in_worker.start, contestant.code, seconds)
            runner = TrialRunner(worker, settings, seconds, is_command=bool(contestant.code.command))
            trials = runner.play_all(setups)
            judged = [trial for trial in trials if trial.findings.faults or not trial.findings.doubt]
            if doubt := _doubt(trials, judged):
                return _refused(contestant, doubt)
            warnings = [runner.try_taken_cell(controls) for controls in _one_of_each_kind(judged)]
    except WorkerFailure as failure:
        return _refused(contestant, str(failure).replace("It ", "it ", 1))
    warnings += [trial.findings.warning for trial in judged]
    distinct = tuple({each.partition(".")[0]: each for each in warnings if each}.values())
    return _row(contestant, judged, distinct, _left_out(setups, judged))


def _doubt(trials: Sequence[Trial], judged: Sequence[Trial]) -> str | None:
    """What stands in the way of `correct`. A mode that is too slow, or is another game, is only left out."""
    if any(trial.findings.faults for trial in trials):
        return None
    doubts = [trial.findings.doubt for trial in trials if trial.findings.doubt]
    if crash := trials[0].controls.crash:
        doubts.append(f"after {typed(crash)}, it {crash.error}")
    return next((each for each in doubts if not (judged and (TOO_SLOW in each or OTHER_RULES in each))), None)


def _left_out(setups: Sequence[Controls], judged: Sequence[Trial]) -> str:
    """A sentence on what the program offers and the verdict does not cover, if there is any such thing."""
    played = {trial.controls.setup[:count] for trial in judged for count in range(len(trial.controls.setup) + 1)}
    offered = dict.fromkeys(branch for controls in setups for branch in controls.branches)
    branches = [repr(", ".join(each)) for each in offered if each not in played and each[:-1] in played]
    if len(branches) > _MOST_BRANCHES_NAMED:
        branches[_MOST_BRANCHES_NAMED:] = ["others"]
    parts = [f"what follows the answers {' or '.join(branches)}"] if branches else []
    if kinds := dict.fromkeys(kind_of(trial.controls) for trial in judged if trial.findings.rematch_left_out):
        parts.append(f"a second game in the same run {' or '.join(kinds)}")
    return f" Not covered: {'; '.join(parts)}." if parts else ""


def _refused(contestant: Contestant, obstacle: str) -> Row:
    return row_of(contestant, GAME, Verdict.UNSUPPORTED, message=not_judged(obstacle))


def _one_of_each_kind(trials: Sequence[Trial]) -> list[Controls]:
    return list({kind_of(trial.controls): trial.controls for trial in reversed(trials)}.values())


def _row(contestant: Contestant, trials: Sequence[Trial], warnings: tuple[str, ...], left_out: str) -> Row:
    faults = [(fault, trial.controls) for trial in trials for fault in trial.findings.faults]
    shortest = min(faults, key=lambda each: length(each[0]), default=None)
    controls = shortest[1] if shortest else trials[0].controls
    names = controls.cell_names
    kinds = " and ".join(dict.fromkeys(kind_of(trial.controls) for trial in trials))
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
