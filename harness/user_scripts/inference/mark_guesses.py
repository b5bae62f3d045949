"""Guessing which two values a program uses as its players' marks."""

import ast
from collections.abc import Iterable, Iterator
from enum import EnumType
from functools import cached_property
from itertools import combinations, pairwise
from typing import TYPE_CHECKING, Any

from harness.user_scripts.conventions.boards import BoardForm, Grid, is_plain, portable
from harness.user_scripts.conventions.options import NUMBERED, Role
from harness.user_scripts.inference.name_hints import SIZE, hinted_roles
from harness.user_scripts.outline import Routine

if TYPE_CHECKING:
    from harness.user_scripts.inference.declared_values import Declarations

Marks = tuple[Any, Any]

_USUAL = (
    *(("X", "O"), ("x", "o"), ("X", "0"), ("x", "0"), ("X", "o"), ("x", "O"), ("X", "Y"), ("X", 0), ("B", "W")),
    *((1, 2), (1, -1), (0, 1), ("1", "2"), ("b", "w"), ("black", "white"), ("A", "B"), (True, False)),
)
_MOST_PAIRS = 10


class MarkGuesses:
    def __init__(self, declared: "Declarations") -> None:
        self._declared, self._outline, self._names = declared, declared.outline, declared.program.names

    def likely(self, routine: Routine, form: BoardForm) -> list[Marks]:
        """The likely pairs of marks, the likeliest first."""
        keys = [key for key in getattr(form, "keys", ()) if isinstance(key, str)]
        named = [self._names[name] for name in sorted(self._outline.reads(routine)) if name in self._names]
        near = [mark for mark in _marks_among([*self._outline.constants(routine), *named]) if mark not in keys]
        words = list(dict.fromkeys(word for word in near if isinstance(word, str) and word not in ("text", "bg")))
        known = {repr(mark) for mark in (*near, *self._constants) if mark not in keys}
        usual = [pair for pair in _USUAL if known.issuperset(map(repr, pair))]
        numbers = {repr(value) for value in self._names.values() if type(value) is int and value}
        table = [
            [pair for pair in usual if all(isinstance(mark, str) for mark in pair)],
            self._declared.marks_seen,
            self._players(routine.owner),
            [pair for pair in self._paired if set(pair) <= set(near) - {0, 1}],  # any code mentions 0 and 1
            [pair for pair in self._written if set(pair) & set(words)],
            [pair for pair in usual if numbers.issuperset(map(repr, pair))],
            [("X", "O"), *usual, *self._paired, *combinations(words[:5], 2), (1, 2), (1, -1)],
        ]

        def rank(pair: Marks) -> tuple[bool, bool, int]:
            alike = form.blank in (None, NUMBERED) or isinstance(pair[0], str) == isinstance(form.blank, str)
            same_enum = getattr(form.blank, "kind", None) in (None, getattr(pair[0], "kind", None))
            return not same_enum, not alike, -sum(mark in words for mark in pair if pair in usual)

        pairs = dict.fromkeys(_x_first(pair) for row in table for pair in row)
        return sorted((pair for pair in pairs if _fits(pair, form)), key=rank)[:_MOST_PAIRS]

    def _players(self, kind: str | None) -> list[Marks]:
        """What tells two objects of a class apart, as in `Player(0)` and `Player(1)`."""
        constructor = self._outline.routine(f"{kind}.__init__")
        if constructor is None:
            return []
        names = [name for name in constructor.needed if Role.MARK in hinted_roles(name)]
        return [pair for name in names for pair in _neighbours(dict.fromkeys(self._declared.passed(constructor, name)))]

    @cached_property
    def _constants(self) -> list[Any]:
        values = [value for routine in self._outline.routines for value in routine.constants]
        values += [node.value for node in self._outline.every(ast.Constant)]
        marks = _marks_among([*values, *self._names.values()])
        return [*marks, -1] if 1 in marks else marks

    @cached_property
    def _written(self) -> list[Marks]:
        """Values that the file puts into a container, or on buttons, one after the other."""
        texts = [node.value for node in self._outline.every(ast.keyword) if node.arg == "text"]
        faces = [text.value for text in texts if isinstance(text, ast.Constant) and len(str(text.value)) == 1]
        return [*_neighbours(dict.fromkeys(self._declared.stored)), *_neighbours(dict.fromkeys(faces))]

    @cached_property
    def _paired(self) -> list[Marks]:
        """Values that the file sets side by side: enum members, `a if turn else b`, `["x", "o"]`, named constants."""
        pairs: list[Marks] = []
        for kind in self._names.values():
            if isinstance(kind, EnumType) and kind.__module__ != "enum":
                pairs += combinations(map(portable, list(kind.__members__.values())[:4]), 2)
        pairs += self._written
        for node in self._outline.nodes:
            two = [node.body, node.orelse] if isinstance(node, ast.IfExp) else getattr(node, "elts", [])
            if len(two) == 2 and all(isinstance(part, ast.Constant | ast.Name | ast.Attribute) for part in two):
                values = list(map(self._declared.evaluate, two))
                if isinstance(node, ast.IfExp) or isinstance(values[0], str):  # two numbers are more often a step
                    pairs += _neighbours(values)
        for scope in (self._names, *(vars(self._names[kind]) for kind in self._outline.classes)):
            pairs += _neighbours(scope[name] for name in scope if not (name.startswith("__") or SIZE.search(name)))
        return pairs


def _fits(pair: Marks, form: BoardForm) -> bool:
    """Can the board hold these marks, and tell them from its blanks?"""
    if pair[0] == pair[1] or not isinstance(form, Grid):
        return bool(pair[0] != pair[1])
    is_typed = form.is_text or form.dtype not in (None, "|O")
    is_other_type = any(isinstance(mark, str) != isinstance(form.leaves[-1], str) for mark in pair)
    return not (is_typed and is_other_type) and set(pair).isdisjoint(form.leaves[place] for place in form.places)


def _neighbours(values: Iterable[Any]) -> Iterator[Marks]:
    marks = filter(_could_be_mark, map(portable, values))
    return (pair for pair in pairwise(marks) if type(pair[0]) is type(pair[1]))


def _could_be_mark(value: Any) -> bool:
    """A short word, a few signs, a coloured letter, a small number or a member of an enum."""
    if isinstance(value, str):
        return 0 < len(value.strip()) <= (5 if value.isalpha() else 3 if len(value) < 6 else 0) or "\x1b[" in value
    return value is not None and is_plain(value) and (not isinstance(value, int | float) or abs(value) <= 10)


def _marks_among(values: list[Any]) -> list[Any]:
    """`"XO"` and `"XXX"` speak of marks too."""
    letters = [letter for word in values if isinstance(word, str) and set(word) <= set("XOxo0") for letter in word]
    return list(filter(_could_be_mark, map(portable, values + letters)))


def _x_first(pair: Marks) -> Marks:
    return (pair[1], pair[0]) if str(getattr(pair[1], "name", pair[1])).strip().lower() == "x" else pair
