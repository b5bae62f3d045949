"""One row put into words, the same for the terminal, the page and the exports."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePath

from harness.games.coordinates import coordinates, has_coordinates
from harness.games.family import family_of
from harness.games.notation import MARKS, format_record, name_cells, parse_game
from harness.games.referee import Referee
from harness.report.content.contests import ContestantResults
from harness.report.content.numbers import count, listing, share, share_range
from harness.results import Counterexample, Row
from harness.terms import Coverage, Task, Verdict
from strategies import Game, O, X


@dataclass(frozen=True)
class Scene:
    """A game to draw, with labelled facts to set beside its last position."""

    lead: str
    game: Game
    moves: tuple[int, ...]
    facts: tuple[tuple[str, str], ...]
    line: tuple[int, ...] = ()
    """The cells of a win."""
    right: tuple[int, ...] = ()
    """The moves that a selector should have chosen from."""
    chosen: int | None = None
    false_line: tuple[int, ...] = ()
    """The cells that were taken for a win."""
    cell_names: tuple[str, ...] = ()
    """What the user's program calls each cell."""
    keys: tuple[str, ...] = ()
    """The lines to type into the user's program for this game."""
    blunder: int | None = None
    """The index of the move that `right` and `chosen` are about, where that is not the one after the last."""
    command: str = ""
    """One that solves its last position."""


FAULTS = {Verdict.WRONG: "is wrong", Verdict.CRASHED: "crashed", Verdict.TIMEOUT: "timed out"}
HOW_TO_TYPE = "Run the program and type these, pressing Enter after each:"
LAST_STEP_FACTS = ("expected", "got", "mistook", "result")
"""Those that are true of a scene's last position alone."""


def subject(row: Row) -> str:
    """`tictactoe.py: winner()` for a foreign function, `mine.py: mine` for a user's class."""
    path, colon, function = row.strategy.rpartition(":")
    if colon and row.reading:
        return f"{path}: {function}()"
    return f"{row.source}: {row.strategy}" if row.source and row.source not in row.strategy else row.strategy


def outcome(row: Row) -> str:
    """What happened, in sentences without a subject."""
    return row.message or f"{(_summary(row) or row.verdict).capitalize()}."


def _summary(row: Row) -> str | None:
    """The verifier's, or for a row with no message at all, one made from its counts."""
    if row.summary or row.message:
        return row.summary
    cases = count(row.cases, _case_noun(row))
    if row.verdict is Verdict.CORRECT:
        return f"right on {'all' if row.coverage is Coverage.EXHAUSTIVE else 'a sample of'} {cases}"
    return f"wrong on {row.failures:,} of {cases}" if row.verdict is Verdict.WRONG else None


def _case_noun(row: Row) -> str:
    if row.task == Task.WIN_CHECK and row.reading:
        return "case"
    return "game" if row.task in (Task.WIN_CHECK, Task.WHOLE_GAME) else "position"


def headline(row: Row) -> str:
    if row.game and (summary := _summary(row)):
        game = "" if row.game in (row.reading or "").split() else f" of {row.game}"  # the reading names it
        return f"{subject(row)} is {summary}{game}{row.detail or '.'}"
    place = f" on {row.game}" if row.game else ""
    return f"{subject(row)}{place} ({row.verdict}): {outcome(row)}"


def accuracy(row: Row) -> str | None:
    """`chose a best move in 99.1% of 951 positions`: of the suite, unless it has none or its mistakes lie outside."""
    if row.skills and row.accuracy:
        parts = listing(f"{skill.right} of {count(skill.positions, skill.name)}" for skill in row.skills)
        return f"scored {share(row.accuracy.median)}, with {parts}"
    if is_scored_on_suite(row) and row.accuracy:
        size = len(row.suite_marks.replace(".", "")) or sum(stage.positions for stage in row.stages)
        scored = count(size, "scored position") if size else "the suite"
        return f"chose a best move in {share(row.accuracy.median)} of {scored}"
    if row.task == Task.MOVE_SELECTION and row.verdict is Verdict.WRONG and row.cases:
        return f"chose a best move in {share(row.cases - row.failures, row.cases)} of {count(row.cases, 'choice')}"
    return None


def is_scored_on_suite(row: Row) -> bool:
    return row.accuracy is not None and (row.accuracy.median < 1 or row.verdict is not Verdict.WRONG)


def shortfall(row: Row) -> str:
    """How far it got, such as `endings only`, if it left some of the suite unanswered."""
    if row.stages:
        return (row.reach or "").partition(", ")[0] * any(stage.answered < stage.positions for stage in row.stages)
    if "-" not in row.suite_marks:
        return ""
    return "part of the suite" if row.suite_marks.strip("-.") else "endings only"


def never_loses(row: Row) -> bool:
    return bool(row.never_loses or (row.counterexample and row.counterexample.never_loses))


def elsewhere(contestant: ContestantResults) -> list[str]:
    """A sentence on its faults in games other than the one shown, if it has any."""
    parts = []
    for verdict, verb in FAULTS.items():
        if games := [row.game for row in contestant.other_faults if row.verdict is verdict and row.game]:
            parts.append(f"{verb} on {listing(games, 8)}")
    return [f"Besides that, it {', and '.join(parts)}."] if parts else []


def _move_list(game: Game, moves: Sequence[int]) -> str:
    family = family_of(game)
    return family.move_separator.join(family.format_history(moves)) or "none"


def solve_command(game: Game, moves: Sequence[int]) -> str:
    record = format_record(game, moves) if game.is_mnk else " ".join(map(str, moves))
    return f"mnk-harness solve {game}" + (f" --moves {record}" if moves else "")


def _choice(scene: Scene, right: tuple[int, ...], chosen: int | None) -> Scene:
    """On a small board, a reader sees without `solve` why the right moves are right."""
    command = solve_command(scene.game, scene.moves) if right and has_coordinates(scene.game) else ""
    return replace(scene, right=right, chosen=chosen, command=command)


def scenes(row: Row) -> list[Scene]:
    """The evidence of its fault, then for a selector a position that it missed in its weakest skill."""
    found = _fault_scenes(row)
    return found + [scene for scene in missed_scenes(row)[:1] if not found or scene.moves != found[0].moves]


def missed_scenes(row: Row) -> list[Scene]:
    """A position for each skill in which a selector missed any, the weakest skill first."""
    found = []
    for skill in sorted(row.skills, key=lambda skill: skill.right - skill.answered):
        if (miss := skill.missed) and row.game:
            game = parse_game(row.game)
            example = Counterexample(miss.moves, "", miss.best, "no legal move" if miss.chosen is None else miss.chosen)
            lead = f"It missed {skill.answered - skill.right} of {count(skill.answered, skill.name)}, such as this one:"
            found.append(_choice(Scene(lead, game, miss.moves, _facts(row, game, example)), miss.best, miss.chosen))
    return found


def _fault_scenes(row: Row) -> list[Scene]:
    """The counterexample, then the game that a selector loses."""
    example = row.counterexample
    if example is None or row.game is None or row.task == Task.ENCODING:
        return []
    game = parse_game(row.game)
    shortest = row.coverage is Coverage.EXHAUSTIVE and row.verdict is Verdict.WRONG and not example.earlier
    lead = "The shortest game that shows it:" if shortest else "A game that shows it:"
    keys = tuple(key or "(Enter)" for key in example.keys)
    scene = Scene(lead, game, example.moves, _facts(row, game, example), cell_names=row.cell_names, keys=keys)
    if row.task != Task.MOVE_SELECTION:
        return [replace(scene, line=example.winning_cells, false_line=example.false_line)]
    right = example.expected if isinstance(example.expected, tuple) else ()
    found = [_choice(scene, right, _move(example.got))]
    return [*found, _loss(game, example.losing_game)] if example.losing_game else found


def _move(answer: object) -> int | None:
    return answer if type(answer) is int else None


def _loss(game: Game, moves: tuple[int, ...]) -> Scene:
    referee = Referee(game, moves)
    facts = [("moves", _move_list(game, moves))]
    if referee.outcome:
        facts.append(("result", f"it plays {MARKS[-referee.outcome]}, and {MARKS[referee.outcome]} wins"))
    return Scene("The shortest game that it loses:", game, moves, tuple(facts), line=referee.winning_cells())


def _facts(row: Row, game: Game, example: Counterexample) -> tuple[tuple[str, str], ...]:
    after = ", then all taken back" if example.taken_back else ", on another instance"
    facts = [("earlier", _move_list(game, moves) + after) for moves in example.earlier]
    if not example.keys and (names := _own_names(row, game, example.moves)):
        facts.append(("its cells", names))
    is_lettered = bool(example.moves) and has_coordinates(game)
    is_choice = is_lettered and row.task == Task.MOVE_SELECTION
    facts.append(("moves", name_cells(game, example.moves) if is_choice else _move_list(game, example.moves)))
    if is_lettered and not is_choice:
        facts.append(("last", f"{example.moves[-1]} ({coordinates(game, example.moves[-1])})"))
    if example.asked_at:
        facts.append(("asked", f"to choose before, after {listing(map(str, example.asked_at), 99)} moves"))
    if example.seed is not None:
        facts.append(("seed", str(example.seed)))
    if example.expected is not None:
        facts.append(("expected", _expected(row, game, example)))
    if example.got is not None or example.returned is not None:
        facts.append(("got", _got(row, game, example)))
    if example.false_line:
        facts.append(("mistook", f"{_cells(row, game, example.false_line)} for a line"))
    return tuple(facts)


def deciding_lines(row: Row) -> list[tuple[str, str]]:
    """For each file, a sentence that introduces its lines, and those lines with their numbers."""
    found = []
    lines = row.counterexample.lines if row.counterexample else ()
    for file, group in groupby(lines, lambda line: line.place.rpartition(":")[0]):
        numbers, texts = zip(*((line.place.rpartition(":")[2], line.text.expandtabs(4)) for line in group), strict=True)
        code, width = textwrap.dedent("\n".join(texts)).split("\n"), max(map(len, numbers))
        shown = "\n".join(f"{number:>{width}} | {text}" for number, text in zip(numbers, code, strict=False))
        found.append(
            (f"{'This line' if len(code) == 1 else 'These lines'} of {PurePath(file).name} decided it:", shown)
        )
    return found


def _own_names(row: Row, game: Game, cells: Sequence[int]) -> str:
    """Empty unless the user's program has names of its own for these cells."""
    is_known = len(row.cell_names) == game.cells and family_of(game).moves_per_cell == 1
    gap = ", " if any(" " in name for name in row.cell_names) else " "
    return gap.join(row.cell_names[cell] for cell in cells if 0 <= cell < game.cells) if is_known else ""


def _cells(row: Row, game: Game, cells: Sequence[int]) -> str:
    return " ".join(map(str, cells)) + _also_called(row, game, cells)


def _also_called(row: Row, game: Game, cells: Sequence[int]) -> str:
    if names := _own_names(row, game, cells):
        return f" (its {names})"
    is_few = 0 < len(cells) <= 3 and has_coordinates(game)
    return f" ({'; '.join(coordinates(game, cell) for cell in cells)})" if is_few else ""


def _expected(row: Row, game: Game, example: Counterexample) -> str:
    mover = X if len(example.moves) % 2 else O
    if isinstance(example.expected, tuple):
        family = family_of(game)
        choices = family.format_choices(example.expected, Referee(game, example.moves).board)
        listed = family.choice_separator.join(choices) + _also_called(row, game, example.expected)
        if has_coordinates(game) and not row.cell_names:
            listed = name_cells(game, example.expected)
        return f"{MARKS[-mover]} to play {'one of ' if len(choices) > 1 else ''}{listed}"
    line = f", with {_cells(row, game, example.winning_cells)}" if example.winning_cells else ""
    if isinstance(example.expected, str):
        return example.expected + line
    if example.expected:
        return f"{MARKS[mover]} has won{line}"
    outcome = Referee(game, example.moves).outcome  # in a twist game, a move can give the other player a line
    if outcome == 0 and line:
        return f"no win: a draw, as both players have a line{line}"
    ending = "the game goes on" if outcome is None else f"{MARKS[outcome]} has won" if outcome else "a draw"
    return f"no win for {MARKS[mover]}: {ending}{line}" if outcome else f"no win: {ending}"


def _got(row: Row, game: Game, example: Counterexample) -> str:
    verb = "at" if row.task == Task.WHOLE_GAME else "returned at"
    place = f", {verb} {example.returned_at}" if example.returned_at else ""
    move = _move(example.got) if row.task == Task.MOVE_SELECTION else None
    if move is not None:
        family, legal = family_of(game), Referee(game, example.moves).is_legal(move)
        said = family.format_move(move) if legal else family.format_illegal(move)
        if example.returned in (None, str(move)):
            return said + (_also_called(row, game, [move]) if legal else "") + place
        return f"cell {said}, which it gave as {example.returned}{place}"
    if example.returned is None or example.returned == str(example.got):
        return f"{example.got}{place}"
    meaning = f" ({example.got})" if isinstance(example.got, str) else ""
    return f"{example.returned}{meaning}{place}"


def round_trip(row: Row) -> tuple[tuple[str, str], ...]:
    """The facts of a codec's counterexample, which has no moves to draw."""
    example = row.counterexample
    if example is None or row.task != Task.ENCODING:
        return ()
    facts = ("position", example.expected or example.board), ("came back", example.got)
    return tuple((label, str(value)) for label, value in facts if value is not None)


def remarks(row: Row, min_accuracy: float | None = None) -> list[str]:
    """What else is known of the verdict."""
    example = row.counterexample
    said = [row.pattern] if row.pattern else []
    if row.reach and row.reach not in row.message:
        said.append(f"Its sample is from {row.reach}.")
    is_proved = row.verdict is Verdict.CORRECT and row.coverage is Coverage.EXHAUSTIVE
    is_perfect = row.verdict is Verdict.CORRECT and not row.skills and (not row.accuracy or row.accuracy.median == 1)
    if not is_perfect and (right := accuracy(row)):
        spread = is_scored_on_suite(row) and row.accuracy and share_range(row.accuracy)
        said.append(f"It {right}{f' (95% interval {spread})' if spread else ''}.")
        if row.failures and row.suite_marks and row.cases > len(row.suite_marks):
            said[-1] += f" Only some of the {row.cases:,} positions are scored: the same ones for every selector."
    if min_accuracy is not None and (row.accuracy or row.suite) and (row.fails(min_accuracy) or row.verdict.is_fault):
        said.append(f"It {'fails' if row.fails(min_accuracy) else 'passes'} --min-accuracy {min_accuracy:g}.")
    if never_loses(row) and "never loses" not in row.message and not is_proved:
        said.append("It never loses from the empty board, whatever the opponent plays.")
    if example and example.keys and example.seed is not None:
        said.append("If the computer's moves depend on chance, it may reply differently when you type these keys.")
    if example and not example.reproduced and row.verdict is not Verdict.TIMEOUT:  # a hang is not waited for twice
        said.append("This did not happen again in a fresh process: it depends on chance, or on state left behind.")
    return said


def reading(row: Row) -> str | None:
    return f"Read as: {row.reading.removesuffix('.')}." if row.reading else None
