"""Auditing a copy of the UCI endgame data set."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from harness.errors import UsageError
from harness.games.mnk import check_reachable
from harness.tools.datasets.endgame.columns import Layout, Marks, find_layout, is_row
from harness.tools.datasets.endgame.format import Board, finished_boards, spell
from harness.tools.datasets.endgame.labels import Vocabulary, find_vocabulary
from harness.tools.datasets.orders.format import GAME
from harness.tools.datasets.problems import Finding, Kind, ProblemLog, shortened
from harness.tools.datasets.reading import SEPARATORS, Block, Headings, Line


def audit_endgame(
    name: str,
    head: Sequence[Line],
    blocks: Iterable[Block],
    ledger: ProblemLog,
    marks: Marks,
    labels: Sequence[str] | None,
) -> None:
    headings = Headings(lambda line: is_row(line, marks), head)
    first_rows = list(headings.rows(head))
    try:
        layout = find_layout(first_rows, headings, marks)
        words = Vocabulary(labels[0], labels[1], {}) if labels else find_vocabulary(_evidence(first_rows, layout))
    except ValueError as error:
        raise UsageError(f"{name} looks like endgame data, but {error}.") from None
    headings.note(ledger)
    _note_reading(layout, words, ledger)

    first_lines: dict[Board, int] = {}
    for block in blocks:
        for number, line in headings.rows(block.lines()):
            ledger.rows += 1
            board = _check_row(number, line, layout, words, ledger)
            if board and first_lines.setdefault(board, number) != number:
                message = f"the same board as line {first_lines[board]}"
                ledger.add(Kind.DUPLICATE, Finding(number, shortened(line), message))
    for board, won in finished_boards().items():
        if board not in first_lines:
            label = words.word(won)
            ledger.add(Kind.MISSING, Finding(None, f"{spell(board)},{label}", "not in the file", label))


def _evidence(lines: Iterable[Line], layout: Layout) -> list[tuple[str, bool]]:
    evidence = []
    for _, line in lines:
        with suppress(ValueError):  # the audit proper reports it
            board, label = layout.read(line)
            evidence.append((label, finished_boards().get(board, False)))
    return evidence


def _note_reading(layout: Layout, words: Vocabulary, ledger: ProblemLog) -> None:
    ledger.notes.append(f"Fields are separated by {SEPARATORS[layout.separator]}.")
    if list(layout.cells) != sorted(layout.cells):
        ledger.notes.append("The cells are in the order that the column names give.")
    ledger.notes.append(f"In column {layout.label + 1}, {words.won!r} means that X has won and {words.not_won!r} not.")
    if words.is_inferred:
        ledger.notes.append("That is how nearly all rows use these words; --labels WON NOT_WON says otherwise.")


def _check_row(number: int, line: str, layout: Layout, words: Vocabulary, ledger: ProblemLog) -> Board | None:
    """Report the row's fault, if it has one. Return its board, if that can be read."""

    def report(kind: Kind, message: str, expected: str | None = None) -> None:
        ledger.add(kind, Finding(number, shortened(line), message, expected))

    try:
        board, label = layout.read(line)
    except ValueError as error:
        report(Kind.UNREADABLE, shortened(str(error)))
        return None
    won = finished_boards().get(board)
    if won is None:
        report(Kind.IMPOSSIBLE, *_why_no_ending(board, words))
    elif words.meaning(label) is None:
        right = words.word(won)
        report(Kind.UNREADABLE, f"{shortened(label)!r} is not a label; it should be {right}", right)
    elif words.meaning(label) != won:
        report(Kind.MISLABELLED, f"should be {words.word(won)}: X has {'' if won else 'not '}won", words.word(won))
    return board


def _why_no_ending(board: Board, words: Vocabulary) -> tuple[str, str | None]:
    """The cause, and the label if the board has one."""
    try:
        check_reachable(GAME, board)
    except ValueError as error:
        return f"no game reaches this board: {error}", None
    return f"the game is not over; X has not won, so its label would be {words.not_won}", words.not_won
