"""What the source says of how a function is used. One that is only a step of the win check must not be blamed."""

import ast
import re
from collections.abc import Iterator, Set

from harness.user_scripts.console import vocabulary
from harness.user_scripts.conventions.calls import Call
from harness.user_scripts.conventions.observe import Outcome
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.probes import Probe
from harness.user_scripts.conventions.win_answers import AnswerMeanings, Meaning
from harness.user_scripts.execution.definitions import callee
from harness.user_scripts.inference.meanings import REFUSAL
from harness.user_scripts.inference.name_hints import CHOOSER, hinted_roles
from harness.user_scripts.outline import Outline, Routine, last_name

_TURNING = re.compile(r"zip|transp|\.T\b|rot|flip|revers|mirror|diag|col(?!o[ur])", re.IGNORECASE)
_FULLNESS = re.compile(r"full|fill|empt|free|avail|\b9\b", re.IGNORECASE)
_LINES_OF_A_CHECK = 3


def completed_by_caller(outline: Outline, routine: Routine, call: Call) -> str | None:
    """How the file may find the wins that this call misses, if it may."""
    sites, inside = outline.call_sites(routine), set(outline.inside(routine))
    for index, parameter in routine.parameters.items():
        value = dict(call.inputs).get((index,), Role.BOARD)
        passed = list({ast.dump(node): node for site in sites if (node := site.get(parameter.name))}.values())
        if len(passed) > 1 and value is Role.BOARD and any(_is_turned(outline, node) for node in passed):
            return "the file also calls it on a rearranged board"
        if value is not Role.BOARD and _varies(outline, passed, value):
            return f"the file calls it with several values of `{parameter.name}`"
    for owner in [node for node in outline.nodes if isinstance(node, ast.FunctionDef | ast.Module)]:
        statements = [node for node in owner.body if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
        scope = [node for statement in statements for node in ast.walk(statement) if node not in inside]
        if any(callee(node) == routine.short for node in scope):
            for test in scope:
                if isinstance(test, ast.Compare | ast.BoolOp) and _tests_a_line(test):
                    return f"line {test.lineno} tests cells too"
    return None


def only_tests_lines(outline: Outline, routine: Routine) -> bool:
    """Does it spell out lines of cells or read a table of them, and neither make a move nor ask for one?"""
    nodes = [node for statement in outline.body(routine) for node in ast.walk(statement)]
    lines = {node for node in nodes if isinstance(node, ast.Compare | ast.BoolOp) and _tests_a_line(node)}
    tables = (node.value for node in outline.nodes if isinstance(node, ast.Assign) and _is_read(node, routine))
    has_lines = len(lines) >= _LINES_OF_A_CHECK or any(map(_lists_lines, [*nodes, *tables]))
    stores = any(isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store) for node in nodes)
    is_busy = stores or "input" in routine.reads or CHOOSER.search(routine.words)
    return has_lines and not is_busy and any(isinstance(node, ast.Compare) for node in nodes)


def _is_read(assignment: ast.Assign, routine: Routine) -> bool:
    return last_name(assignment.targets[0]) in routine.reads


def _lists_lines(node: ast.AST) -> bool:
    return [len(getattr(item, "elts", ())) for item in getattr(node, "elts", ())].count(3) in (6, 7, 8)


def announces_draw(outline: Outline, routine: Routine, known: set[str]) -> int | None:
    """The line that prints or returns word of a draw, if that depends on no input but these."""
    inputs = (outline.reads(routine) & outline.changing) | {each.name for each in routine.parameters.values()}

    def lines(statements: list[ast.stmt]) -> Iterator[int]:
        for node in statements:
            if isinstance(node, ast.If):
                used = {last_name(part) for part in ast.walk(node.test) if isinstance(part, ast.Name | ast.Attribute)}
                if used <= known | {"self"}:
                    yield from lines(node.body + node.orelse)
                elif inputs <= known:  # other conditions, such as a line for each player, may be meant never to hold
                    yield from lines(node.body) if _FULLNESS.search(ast.unparse(node.test)) else ()
                    yield from lines([other for other in node.orelse if isinstance(other, ast.If)])
            elif isinstance(node, ast.Return | ast.Expr) and node.value:
                is_print = callee(node.value) == "print"
                said = node.value.args if isinstance(node.value, ast.Call) and is_print else [node.value]
                if (is_print or isinstance(node, ast.Return)) and any(_says_draw(part) for part in said):
                    yield node.lineno

    return next(lines(outline.body(routine)), None)


def is_only_called_by(outline: Outline, routine: Routine, caller: Routine) -> bool:
    inside = {node for statement in outline.body(caller) for node in ast.walk(statement)}
    uses = (node for node in outline.nodes if isinstance(node, ast.Name | ast.Attribute))
    return all(node in inside for node in uses if last_name(node) == routine.short)


def _says_draw(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and vocabulary.says_draw(node.value)


def is_announced_as_a_win(outline: Outline, routine: Routine) -> bool:
    """Does the program speak of a winner as soon as the function answers, with no further test?"""
    for test in (node for node in outline.nodes if isinstance(node, ast.If) and callee(node.test) == routine.short):
        nodes = [node for statement in test.body for node in ast.walk(statement)]
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
        results = {clause.result for text in texts for clause in vocabulary.clauses(text)} - {None}
        if results == {vocabulary.Result.WIN} and not any(isinstance(node, ast.If | ast.IfExp) for node in nodes):
            return True
    return False


def unreached_answer(
    outline: Outline, routine: Routine, seen: dict[Probe, Outcome], answers: AnswerMeanings
) -> int | None:
    """The line of a statement that never ran, is like one that ran only for wins, and is for another player or result.

    A line of cells that the code tests twice also leaves a statement that never runs, but that one says nothing new.
    """
    ran = {line for outcome in seen.values() for line in outcome.lines}
    for_wins = ran.difference(*(outcome.lines for probe, outcome in seen.items() if not probe.outcome))
    quiet = {"None", *(said.text for said, meaning in answers.entries if meaning is Meaning.NOTHING)}
    if all(said.truthy for said, meaning in answers.entries if meaning is not Meaning.NOTHING):
        quiet |= {"False", "0"}
    statements = [node for node in outline.inside(routine) if isinstance(node, ast.Return | ast.Assign | ast.Expr)]
    winning = [node for node in statements if node.lineno in for_wins]
    kinds, known = set(map(_kind, winning)), {term for node in winning for term in _terms(outline, node)}
    for node in sorted(statements, key=lambda node: node.lineno):
        is_quiet = node.value is None or ast.unparse(node.value) in quiet
        is_twin = node.lineno not in ran and _kind(node) in kinds and not REFUSAL.search(ast.unparse(node))
        if is_twin and not is_quiet and _terms(outline, node) - known and not _is_of_another_class(outline, node, ran):
            return node.lineno
    return None


def _is_of_another_class(outline: Outline, statement: ast.stmt, ran: Set[int]) -> bool:
    """A method of a class that never ran only shares its name with one that is called."""
    classes = [node for node, _ in outline.around(statement) if isinstance(node, ast.ClassDef)]
    return any(ran.isdisjoint(range(node.lineno, (node.end_lineno or 0) + 1)) for node in classes)


def _kind(node: ast.Return | ast.Assign | ast.Expr) -> tuple[object, ...]:
    target = node.targets[0] if isinstance(node, ast.Assign) else node
    return type(node), last_name(target), callee(node.value or node)


def _terms(outline: Outline, statement: ast.stmt) -> set[str]:
    """What may stand for a player or a result, in a statement and in the tests that lead to it."""
    terms = _players_in(statement)
    for parent, child in outline.around(statement):
        if isinstance(parent, ast.If) and child in parent.body:
            terms |= _players_in(parent.test)
        elif isinstance(parent, ast.If) and not any(
            isinstance(node, ast.Subscript | ast.Call) for node in ast.walk(parent.test)
        ):
            terms |= {f"not {term}" for term in _players_in(parent.test)}
    return terms


def _players_in(node: ast.AST) -> set[str]:
    indices = {inner for each in ast.walk(node) if isinstance(each, ast.Subscript) for inner in ast.walk(each.slice)}
    parts = [part for part in ast.walk(node) if part not in indices]
    values = (part.value for part in parts if isinstance(part, ast.Constant))
    names = (last_name(part) for part in parts if isinstance(part, ast.Name | ast.Attribute))
    terms = {repr(value) for value in values if isinstance(value, str) or value in (0, 1, 2)}
    return terms | {name for name in names if name.isupper() or {Role.MARK, Role.OTHER} & {*hinted_roles(name)}}


def is_flag(outline: Outline, routine: Routine, parameter: str) -> bool:
    """Is it only ever tested for truth, or handed on? Any mark would pass for True."""
    nodes = outline.inside(routine)
    tested = [node.test for node in nodes if isinstance(node, ast.If | ast.IfExp)]
    tested += [node.operand for node in nodes if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)]
    tested += [value for node in nodes if isinstance(node, ast.BoolOp) for value in node.values]
    handed_on = [argument for node in nodes if isinstance(node, ast.Call) for argument in node.args]
    uses = {node for node in nodes if isinstance(node, ast.Name) and node.id == parameter}
    return bool(uses & set(tested)) and uses <= {*tested, *handed_on}


def is_pair(outline: Outline, routine: Routine, name: str) -> bool:
    """Is it unpacked into two, or are its items 0 and 1 read?"""
    uses = [ast.unparse(outline.parents[node]) for node in outline.inside(routine) if getattr(node, "id", "") == name]
    return {f"{name}[0]", f"{name}[1]"} <= {*uses} or any(re.fullmatch(rf"\w+, \w+ = {name}", use) for use in uses)


def is_index(outline: Outline, routine: Routine, name: str) -> bool:
    indices = (node.slice for node in outline.inside(routine) if isinstance(node, ast.Subscript))
    return any(last_name(part) == name for index in indices for part in ast.walk(index))


def compared_with(outline: Outline, routine: Routine, name: str) -> list[ast.expr]:
    """Both sides of each comparison that a variable takes part in."""
    tests = [[node.left, *node.comparators] for node in outline.inside(routine) if isinstance(node, ast.Compare)]
    is_it = [[last_name(side) == name and not isinstance(side, ast.Subscript) for side in sides] for sides in tests]
    return [side for sides, found in zip(tests, is_it, strict=True) if any(found) for side in sides]


def _is_turned(outline: Outline, node: ast.expr) -> bool:
    assignments = [each for each in outline.nodes if isinstance(each, ast.Assign)]
    values = [node, *(each.value for each in assignments if ast.unparse(each.targets[0]) == ast.unparse(node))]
    parts = (getattr(part, "func", part) for value in values for part in ast.walk(value))
    names = [f".{last_name(part)}" for part in parts if isinstance(part, ast.Attribute) or last_name(part) == "zip"]
    is_rebuilt = isinstance(node, ast.List | ast.ListComp) and any(
        isinstance(part, ast.Subscript) for part in ast.walk(node)
    )
    return is_rebuilt or any(map(_TURNING.search, [ast.unparse(node), *names]))


def _varies(outline: Outline, passed: list[ast.expr], value: object) -> bool:
    """Do we hold it fixed, where the file goes through several values?"""
    if value is not Role.MARK and sum(isinstance(node, ast.Constant) for node in passed) > 1:
        return True
    pattern = r"range\((?!2\))[^,]*\)" if value is Role.MARK else ".*"  # a loop may count players too

    def is_counter(node: ast.expr) -> bool:
        loops = (loop for outer, _ in outline.around(node) for loop in getattr(outer, "generators", [outer]))
        targets = (
            loop.target
            for loop in loops
            if isinstance(loop, ast.For | ast.comprehension) and re.fullmatch(pattern, ast.unparse(loop.iter))
        )
        return last_name(node) in {last_name(part) for target in targets for part in ast.walk(target)} - {""}

    return bool(passed) and all(map(is_counter, passed))


def _tests_a_line(test: ast.Compare | ast.BoolOp) -> bool:
    joined = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]
    equalities = [node for node in joined if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq)]
    sides = [side for node in equalities for side in (node.left, *node.comparators) if isinstance(side, ast.Subscript)]
    is_sliced = any(isinstance(node, ast.Slice) and node.step for node in ast.walk(test))
    return is_sliced or len(set(map(ast.dump, sides))) >= 3
