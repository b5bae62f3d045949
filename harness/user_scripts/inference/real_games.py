"""A computer player that we cannot call can still be played against. That can show it wrong, but never right."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.games.notation import format_board
from harness.games.referee import Referee
from harness.user_scripts import console
from harness.user_scripts.conventions import probes
from harness.user_scripts.conventions.probes import CLASSIC
from harness.user_scripts.execution.step_limit import Deadline, OutOfTime
from harness.user_scripts.outline import Outline

_GAMES = 18
_SECONDS_PER_MOVE = 1.0


def bad_move(outline: Outline, controls: Sequence[console.Controls], deadline: Deadline) -> str | None:
    """Words for a bad move of the computer, if it makes one in every mode, and no search may be hidden in another."""
    modes = [mode for mode in controls if mode.computer is not None]
    if not modes or outline.searching:
        return None
    script = console.Script(Path(outline.program.filename))
    try:
        faults = [next(_bad_moves(script, mode, deadline), None) for mode in modes]
    except OutOfTime:
        return None
    return faults[-1] if all(faults) else None


def _bad_moves(script: console.Script, mode: console.Controls, deadline: Deadline) -> Iterator[str]:
    for seed in range(_GAMES):
        deadline.check()
        game = console.play(script, mode, [seed % CLASSIC.cells], seed, patience=_SECONDS_PER_MOVE)
        if game.hung:
            return
        for *before, move in (turn.moves for turn in game.turns if game.in_step and turn.moves):
            if probes.mover([*before, move]) == game.computer and move not in (
                best := probes.best_moves(CLASSIC, before)
            ):
                board, names = format_board(CLASSIC, Referee(CLASSIC, before).board), mode.cell_names
                better = " or ".join(names[cell] for cell in sorted(best))
                yield (
                    f"In a game against it, the computer makes a bad move. On {board}, where X moved first, "
                    f"it takes the cell typed as {names[move]}, and should take {better}."
                )
