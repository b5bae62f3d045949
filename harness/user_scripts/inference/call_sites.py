"""What a program's own calls say of a function. One that is only a step of the win check must not be blamed."""

import ast
import re

from harness.user_scripts.conventions.calls import Call
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.inference.code_analysis import Outline, Routine, last_name
from harness.user_scripts.inference.name_hints import hinted_roles
from strategies import O, X

_TURNING = re.compile(r"zip|transp|^T$|rot|flip|revers|mirror|diag|col(?!o[ur])", re.IGNORECASE)


def completed_by_caller(outline: Outline, routine: Routine, call: Call) -> str | None:
    """How the file may find the wins that this call misses, if it may."""
    sites = outline.call_sites(routine)
    for parameter, value in zip(routine.parameters, call.arguments[bool(routine.owner) :], strict=False):
        passed = list({ast.dump(it): it for site in sites if (it := site.get(parameter.name))}.values())
        if len(passed) > 1 and value is Role.BOARD and any(_is_turned(outline, it) for it in passed):
            return "the file also calls it on a rearranged board"
        if value is not Role.BOARD and _varies(outline, passed, value):
            return f"the file calls it with several values of `{parameter.name}`"
    inside = {line for inner in outline.reach(routine) for _, _, line in inner.code.co_lines()}
    for scope in _scopes(outline):
        if any(isinstance(it, ast.Call) and last_name(it.func) == routine.short for it in scope):
            tests = [it for it in scope if isinstance(it, ast.Compare | ast.BoolOp) and it.lineno not in inside]
            if line := next((it.lineno for it in tests if _tests_a_line(it)), None):
                return f"line {line} tests cells too"
    return None


def is_used(outline: Outline, routine: Routine) -> bool:
    return any(isinstance(it, ast.Name | ast.Attribute) and last_name(it) == routine.short for it in outline.nodes)


def gets_whole_board(outline: Outline, routine: Routine, call: Call) -> bool:
    """Is it given one and the same board for both players? Code that forgets O passes for a check of X's flags."""
    held = [str(place[-1]) for place, value in call.state if value is Role.BOARD]
    given = zip(routine.parameters, call.arguments[bool(routine.owner) :], strict=False)
    names = [parameter.name for parameter, value in given if value is Role.BOARD]
    passed = [site[name] for site in outline.call_sites(routine) for name in names if name in site]
    if len(set(map(ast.dump, passed))) > 1 or not all(isinstance(it, ast.Name | ast.Attribute) for it in passed):
        return False
    return any(Role.BOARD in hinted_roles(name) for name in held or list(map(last_name, passed)) or names)


def sides_shown(outline: Outline, routine: Routine) -> set[int]:
    """The sides that the game's loops show it to play: X where it always moves before the player, O where after."""
    askers, shown = _askers(outline), set()
    callers = {routine.short} | {it.short for it in outline.routines if routine in outline.reach(it)} - askers
    for scope in _scopes(outline):
        first_call, first_query = (
            min((it.lineno for it in scope if isinstance(it, ast.Call) and last_name(it.func) in names), default=0)
            for names in (callers, askers)
        )
        for loop in [it for it in scope if _is_innermost_loop(it, callers) and isinstance(it, ast.While | ast.For)]:
            always = [it for it in loop.body if not isinstance(it, ast.If)]
            if any(_calls(it, askers) for it in always if (it.end_lineno or it.lineno) < first_call):
                shown.add(O)
            elif first_call < first_query and any(_calls(it, callers) for it in always):
                shown.add(X)
    return shown


def _is_innermost_loop(node: ast.AST, callers: set[str]) -> bool:
    """Is it the loop of moves? One around it is a loop of games, and asks for other things."""
    loops = (it for it in ast.walk(node) if isinstance(it, ast.While | ast.For) and _calls(it, callers))
    return isinstance(node, ast.While | ast.For) and list(loops) == [node]


def plays_itself(outline: Outline, routine: Routine, parameter: str) -> bool:
    """Does a loop that asks the player nothing call it on every round, with a variable that the loop sets?"""
    passed = {site[parameter] for site in outline.call_sites(routine) if isinstance(site.get(parameter), ast.Name)}
    loops = [it for it in outline.nodes if isinstance(it, ast.While | ast.For)] if passed else []
    for loop in [it for it in loops if not _calls(it, _askers(outline))]:
        parts = list(ast.walk(loop))
        stored = {it.id for it in parts if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
        plain = [it for it in loop.body if isinstance(it, ast.Assign | ast.Expr)]
        if not any(_may_skip(it, routine) for it in parts) and any(
            node in passed and last_name(node) in stored for it in plain for node in ast.walk(it)
        ):
            return True
    return False


def _may_skip(node: ast.AST, routine: Routine) -> bool:
    return isinstance(node, ast.Continue) or (isinstance(node, ast.IfExp) and _calls(node, {routine.short}))


def _askers(outline: Outline) -> set[str]:
    return {"input", *(it.short for it in outline.routines if "input" in outline.reads(it))}


def _calls(node: ast.AST, names: set[str]) -> bool:
    return any(isinstance(it, ast.Call) and last_name(it.func) in names for it in ast.walk(node))


def is_constant(outline: Outline, node: ast.expr) -> bool:
    """Is it a literal, or a name that the file binds once, to a literal?"""
    if not isinstance(node, ast.Name):
        return isinstance(node, ast.Constant) or (isinstance(node, ast.UnaryOp) and is_constant(outline, node.operand))
    bound = [it for it in outline.nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)]
    names = [it.id for it in bound] + [it.arg for it in outline.nodes if isinstance(it, ast.arg)]
    assignments = [it for it in outline.nodes if isinstance(it, ast.Assign) and last_name(it.targets[0]) == node.id]
    literals = [it for it in assignments if isinstance(it.value, ast.Constant | ast.UnaryOp)]
    return names.count(node.id) == len(literals) == 1


def is_flag(outline: Outline, routine: Routine, parameter: str) -> bool:
    """Is it only ever tested for truth, or handed on? Any mark would pass for True."""
    functions = [it for it in outline.nodes if isinstance(it, ast.FunctionDef) and it.name == routine.short]
    nodes = [node for function in functions for node in ast.walk(function)]
    tested = [it.test for it in nodes if isinstance(it, ast.If | ast.IfExp)]
    tested += [it.operand for it in nodes if isinstance(it, ast.UnaryOp) and isinstance(it.op, ast.Not)]
    tested += [value for it in nodes if isinstance(it, ast.BoolOp) for value in it.values]
    calls = [it for it in nodes if isinstance(it, ast.Call) and last_name(it.func) == routine.short]
    handed_on = [argument for call in calls for argument in call.args]
    uses = {it for it in nodes if isinstance(it, ast.Name) and it.id == parameter}
    return bool(uses & set(tested)) and uses <= {*tested, *handed_on}


def _is_turned(outline: Outline, node: ast.expr) -> bool:
    assignments = [it for it in outline.nodes if isinstance(it, ast.Assign) and isinstance(it.targets[0], ast.Name)]
    values = [node, *(it.value for it in assignments if last_name(it.targets[0]) == getattr(node, "id", None))]
    parts = [part for value in values for part in ast.walk(value)]
    names = [last_name(it.func if isinstance(it, ast.Call) else it) for it in parts if not isinstance(it, ast.Name)]
    is_rebuilt = isinstance(node, ast.List | ast.ListComp) and any(isinstance(it, ast.Subscript) for it in parts)
    return is_rebuilt or any(map(_TURNING.search, [last_name(node), *names]))


def _varies(outline: Outline, passed: list[ast.expr], value: object) -> bool:
    """Do we hold it fixed, where the file goes through several values?"""
    loops = [it for it in outline.nodes if isinstance(it, ast.For | ast.comprehension)]
    pattern = r"range\((?!2\))[^,]*\)" if value is Role.MARK else r"range\(.*\)"  # a loop may count players too
    counters = {ast.unparse(it.target) for it in loops if re.fullmatch(pattern, ast.unparse(it.iter))}
    if value is not Role.MARK and sum(isinstance(it, ast.Constant) for it in passed) > 1:
        return True
    return bool(passed) and all(ast.unparse(it) in counters for it in passed)


def _scopes(outline: Outline) -> list[list[ast.AST]]:
    """The nodes of each function, and of each file's top level."""
    bodies = [it.body for it in outline.nodes if isinstance(it, ast.FunctionDef | ast.Module)]
    own = [[it for it in body if not isinstance(it, ast.FunctionDef | ast.ClassDef)] for body in bodies]
    return [[node for statement in body for node in ast.walk(statement)] for body in own]


def _tests_a_line(test: ast.Compare | ast.BoolOp) -> bool:
    joined = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]
    equalities = [it for it in joined if isinstance(it, ast.Compare) and isinstance(it.ops[0], ast.Eq)]
    sides = [side for it in equalities for side in (it.left, *it.comparators) if isinstance(side, ast.Subscript)]
    return len(set(map(ast.dump, sides))) >= 3
