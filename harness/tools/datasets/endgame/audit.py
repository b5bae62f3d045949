"""Auditing a copy of the UCI endgame data set."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from harness.errors import UsageError
from harness.games.family import family_of
from harness.tools.datasets.endgame.columns import (
    EndgameColumns,
    Marks,
    Vocabulary,
    find_columns,
    find_vocabulary,
    is_row,
)
from harness.tools.datasets.endgame.final_boards import Board, finished_boards, spell
from harness.tools.datasets.orders.move_lists import GAME
from harness.tools.datasets.problems import Problem, ProblemKind, ProblemLog, shortened
from harness.tools.datasets.reading import SEPARATORS, Block, Headings, Line


def audit_endgame(
    name: str,
    head: Sequence[Line],
    blocks: Iterable[Block],
    log: ProblemLog,
    marks: Marks,
    labels: Sequence[str] | None,
) -> None:
    headings = Headings(lambda line: is_row(line, marks), head)
    first_rows = list(headings.rows(head))
    try:
        layout = find_columns(first_rows, headings, marks)
        words = find_vocabulary(_evidence(first_rows, layout), labels)
    except ValueError as error:
        raise UsageError(f"{name} looks like endgame data, but {error}.") from None
    headings.note(log)
    _note_reading(layout, words, log)

    first_lines: dict[Board, int] = {}
    for block in blocks:
        for number, line in headings.rows(block.lines()):
            log.rows += 1
            board = _check_row(number, line, layout, words, log)
            if board and first_lines.setdefault(board, number) != number:
                message = f"the same board as line {first_lines[board]}"
                log.add(ProblemKind.DUPLICATE, Problem(number, shortened(line), message))
    for board, won in finished_boards().items():
        if board not in first_lines:
            label = words.word(won)
            log.add(ProblemKind.MISSING, Problem(None, f"{spell(board)},{label}", "not in the file", label))


def _evidence(lines: Iterable[Line], layout: EndgameColumns) -> list[tuple[str, bool]]:
    evidence = []
    for _, line in lines:
        with suppress(ValueError):  # the audit proper reports it
            board, label = layout.read(line)
            evidence.append((label, finished_boards().get(board, False)))
    return evidence


def _note_reading(layout: EndgameColumns, words: Vocabulary, log: ProblemLog) -> None:
    log.notes.append(f"Fields are separated by {SEPARATORS[layout.separator]}.")
    if list(layout.cells) != sorted(layout.cells):
        log.notes.append("The cells are in the order that the column names give.")
    log.notes.append(f"In column {layout.label + 1}, {words.won!r} means that X has won and {words.not_won!r} not.")
    if words.is_inferred:
        log.assumption = (
            f"That holds only if {words.won!r} means that X has won and {words.not_won!r} that X has not. These "
            "meanings were inferred from the rows themselves, so a file with every label reversed would get the same "
            "verdict. To rule that out, give --labels WON NOT_WON."
        )


def _check_row(number: int, line: str, layout: EndgameColumns, words: Vocabulary, log: ProblemLog) -> Board | None:
    """Report the row's fault, if it has one. Return its board, if that can be read."""

    def report(kind: ProblemKind, message: str, expected: str | None = None) -> None:
        log.add(kind, Problem(number, shortened(line), message, expected))

    try:
        board, label = layout.read(line)
    except ValueError as error:
        report(ProblemKind.UNREADABLE, shortened(str(error)))
        return None
    won = finished_boards().get(board)
    if won is None:
        report(ProblemKind.IMPOSSIBLE, *_why_no_ending(board, words))
    elif words.meaning(label) is None:
        right = words.word(won)
        report(ProblemKind.UNREADABLE, f"{shortened(label)!r} is not a label; it should be {right}", right)
    elif words.meaning(label) != won:
        report(
            ProblemKind.MISLABELLED, f"should be {words.word(won)}: X has {'' if won else 'not '}won", words.word(won)
        )
    return board


def _why_no_ending(board: Board, words: Vocabulary) -> tuple[str, str | None]:
    """The cause, and the label if the board has one."""
    try:
        family_of(GAME).check_reachable(board)
    except ValueError as error:
        return f"no game reaches this board: {error}", None
    return f"the game is not over; X has not won, so its label would be {words.not_won}", words.not_won
