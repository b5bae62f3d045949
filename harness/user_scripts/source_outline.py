"""What the text of a program says, without running it. All who ask about a user's source share this one walk of it."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from harness.user_scripts.execution import source
from harness.user_scripts.execution.definitions import callee

_Node = TypeVar("_Node", bound=ast.AST)
_LOOPS = ast.For, ast.ListComp, ast.DictComp, ast.GeneratorExp
_METHODS_OF_CONTAINERS = {*dir(list), *dir(dict), *dir(str)}
_MUTATORS = ("remove", "append", "pop", "add", "clear")
_REARRANGERS = ("remove", "discard", "pop", "popleft", "rotate", "reverse")


class SourceOutline:
    def __init__(self, trees: Iterable[ast.Module]) -> None:
        self.nodes = [node for tree in trees for node in ast.walk(tree)]
        self._by_kind: dict[type, list[Any]] = defaultdict(list)
        for node in self.nodes:
            self._by_kind[type(node)].append(node)

    def every(self, kind: type[_Node]) -> list[_Node]:
        return self._by_kind[kind]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    def around(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each node that holds this one, from the inside out, with its child that does."""
        while parent := self.parents.get(node):
            yield parent, node
            node = parent

    @cached_property
    def unattended(self) -> list[ast.FunctionDef]:
        """The functions that do not themselves wait for the user."""
        return [node for node in self.every(ast.FunctionDef) if not asks_for_input(ast.walk(node))]

    @cached_property
    def searching(self) -> set[str]:
        """The functions that go through moves and use what a call of themselves returns, even through another."""
        calls: dict[str, set[str]] = defaultdict(set)
        in_loops: dict[str, set[str]] = defaultdict(set)
        for function in self.unattended:
            calls[function.name] |= _consulted(function)
            in_loops[function.name].update(
                *(_consulted(node) for node in ast.walk(function) if isinstance(node, _LOOPS))
            )
        recurring = {name for name, inner in in_loops.items() if name in inner.union(*(calls[each] for each in inner))}
        return recurring - _METHODS_OF_CONTAINERS

    @cached_property
    def counters(self) -> set[str]:
        """The variables that are added to, as in `n += 1` and `n = n + 1`."""
        found = {last_name(node.target) for node in self.every(ast.AugAssign)}
        for node in self.every(ast.Assign):
            if isinstance(node.value, ast.BinOp) and last_name(node.targets[0]) == last_name(node.value.left):
                found.add(last_name(node.value.left))
        return found

    @cached_property
    def rearranged(self) -> set[str]:
        """The containers that are changed in a way that no set-up needs."""
        return {last_name(node.value) for node in self.every(ast.Attribute) if node.attr in _REARRANGERS}

    @cached_property
    def reassigned(self) -> set[str]:
        """The variables that the code outside any function assigns twice, or in a loop."""
        stores: Counter[str] = Counter()
        for node in filter(_is_stored, [*self.every(ast.Name), *self.every(ast.Attribute)]):
            holders = {type(holder) for holder, _ in self.around(node)}
            if not holders & {ast.FunctionDef, ast.ClassDef}:
                stores[last_name(node)] += 2 if holders & {ast.While, ast.For} else 1
        return {name for name, times in stores.items() if times > 1}

    @cached_property
    def fixed(self) -> dict[str, Any]:
        """The variables that are only ever given one constant, as by a function that sets the game up."""
        given: dict[str, set[Any]] = defaultdict(set)
        for node in filter(_is_stored, self.nodes):
            parent = self.parents[node]
            value = parent.value if isinstance(parent, ast.Assign) else None
            given[last_name(node)].add(value.value if isinstance(value, ast.Constant) else None)
        return {name: values.pop() for name, values in given.items() if len(values) == 1 and None not in values}


def outline_of(files: Iterable[Path]) -> SourceOutline:
    """The outline of those files that are Python and can be read."""
    trees = []
    for file in files:
        if file.suffix == ".py" or source.is_notebook(file):
            with suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError):
                trees.append(source.parse(source.read(file), str(file)))
    return SourceOutline(trees)


def last_name(node: ast.AST) -> str:
    """`board` for `board`, `self.board` and `board[0]`."""
    if isinstance(node, ast.Subscript):
        return last_name(node.value)
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def asks_for_input(nodes: Iterable[ast.AST]) -> bool:
    return any(callee(node) in ("input", "mainloop") for node in nodes)


def edited(nodes: list[ast.AST]) -> set[str]:
    """The containers whose items these nodes change."""
    methods = {last_name(node.value) for node in nodes if isinstance(node, ast.Attribute) and node.attr in _MUTATORS}
    return methods | {last_name(node) for node in nodes if isinstance(node, ast.Subscript) and _is_stored(node)}


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _consulted(node: ast.AST) -> set[str]:
    """The functions whose results it uses. A lambda calls nothing yet."""
    found, dropped, waiting = set(), set(), [node]
    while waiting:  # a long chain of elif is too deep for recursion
        node = waiting.pop()
        if isinstance(node, ast.Expr):
            dropped.add(node.value)
        if node not in dropped:
            found.add(callee(node))
        if not isinstance(node, ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return found
