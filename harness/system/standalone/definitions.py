"""Loading a program's functions and classes, without its game or its window."""

import ast
import importlib
import os
import re
import sys
import types
from pathlib import Path
from typing import Any

from harness.system.standalone.files import find, statements, work_on_a_copy
from harness.system.standalone.running import TypedRun


class StandIn:
    """Takes the place of a window, a button, a sound or a colour. It keeps its options, and prints its messages."""

    def __init__(self, name: str = "", /, **options: Any) -> None:
        vars(self).update(_name=name, _options={"text": options.get("value", ""), "state": "normal", **options})

    def __call__(self, *words: Any, **options: Any) -> Any:
        if re.fullmatch("show[a-z]+|ask[a-z]+|cprint|print_figlet", self._name):
            print(*(word for word in words[: 1 if "print" in self._name else 2] if isinstance(word, str)))
        if self._name in ("colored", "figlet_format", "renderText"):
            return words[0]
        return StandIn("", **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self["text"] if name == "text" else StandIn(name)

    def config(self, *words: Any, **options: Any) -> None:
        self._options.update(options)
        print(options.get("text", ""))

    def __getitem__(self, option: Any) -> Any:
        return self._options.get(option, self)

    def __setitem__(self, option: str, value: Any) -> None:
        self.config(**{option: value})

    def get(self, *words: Any) -> Any:
        return self["text"] if self._name != "event" else input()

    def set(self, text: Any) -> None:
        self.config(text=text)

    def __mro_entries__(self, bases: Any) -> Any:
        def start(widget: Any, *words: Any, **options: Any) -> None:
            StandIn.__init__(widget, **options)

        return (type("Widget", (StandIn,), {"__init__": start}),)

    def __add__(self, other: Any) -> Any:
        return other

    def __str__(self) -> str:
        return ""

    configure, cget = config, __getitem__
    __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __or__ = __truediv__ = __floordiv__ = __add__


def imported_by(node: ast.AST) -> "list[str]":
    if isinstance(node, ast.ImportFrom):
        return [node.module or each.name for each in node.names]
    return [each.name for each in node.names] if isinstance(node, ast.Import) else []


def stand_in(modules: "list[str]", names: Any = ()) -> None:
    """So that the test opens no window and plays no sound. `names` are those that `import *` may supply."""
    for module in modules:
        package: Any = StandIn()
        vars(package).update(__all__=names, __path__=[], __spec__=None)
        sys.modules[module] = sys.modules[module.split(".")[0]] = package


class Definitions:
    """The functions, classes and variables of your file and of its modules. Its game is not started."""

    def __init__(self, name: str) -> None:
        path = find(name)
        vars(self).update(_modules={}, _folder=path.parent, _marks=["X", "O"] * 50)
        work_on_a_copy(path)
        self._load(path, path.stem)

    def __getattr__(self, name: str) -> Any:
        values = [vars(module)[name] for module in self._modules.values() if name in vars(module)]
        if not values:
            raise AttributeError(f"your program no longer defines {name}")
        return min(values, key=lambda value: isinstance(value, types.ModuleType))

    def __setattr__(self, name: str, value: Any) -> None:
        for module in self._modules.values():
            if not isinstance(vars(module).get(name), types.ModuleType):
                vars(module)[name] = value

    def _load(self, path: Path, name: str) -> None:
        module = self._modules[path] = sys.modules[name] = types.ModuleType(name)
        module.__file__ = os.path.abspath(path.relative_to(self._folder))  # in the copy
        if "class Solution" in path.read_text(errors="replace"):  # LeetCode imports these for you
            exec("from typing import *\nfrom collections import *\nimport collections, math", vars(module))
        self._define(statements(path), module, in_game=False)

    def _define(self, body: "list[Any]", module: Any, in_game: bool) -> None:
        """Run what defines things. A statement inside the game may supply a name, but not change one."""
        for node in body:
            parts: Any = list(ast.walk(node))
            calls = [each.func for each in parts if isinstance(each, ast.Call)]
            called = {getattr(each, "id", getattr(each, "attr", "")) for each in calls}
            stored = {each.id for each in parts if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                self._import(node, module)
            elif hasattr(node, "decorator_list"):
                if not (in_game and node.name in vars(module)):
                    self._execute(node, module)
                self._define_inner_functions(node, module)
            elif isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign)):
                if not in_game or stored - {*vars(module)}:
                    keys = [self._marks.pop(0)] if "input" in called else []
                    if self._execute(node, module, keys).error and keys:
                        self._execute(node, module, ["3"])
            elif in_game or isinstance(node, ast.While) or called & {"input", "exit", "quit", *vars(module)}:
                is_start = isinstance(node, ast.Try) or "__main__" in ast.dump(getattr(node, "test", ast.Pass()))
                inner = [*getattr(node, "body", []), *getattr(node, "orelse", [])]
                self._define(inner, module, in_game or not is_start)
                in_game |= isinstance(node, ast.While)
            else:
                self._execute(node, module)

    def _define_inner_functions(self, node: Any, module: Any) -> None:
        """Some programs have all their functions and variables inside `main`."""
        if hasattr(node, "args") and any(isinstance(each, ast.FunctionDef) for each in node.body):
            for each in ast.walk(node):
                each.__class__ = ast.Global if isinstance(each, ast.Nonlocal) else type(each)
            self._define(node.body, module, in_game=True)

    def _import(self, node: Any, module: Any) -> None:
        """Your own modules are loaded without their games too."""
        for name in imported_by(node):
            path = next(self._folder.rglob(f"{name.replace('.', '/')}.py"), None)
            if path and name not in sys.modules and "site-packages" not in path.parts:
                self._load(path, name)
                if "." in name:
                    setattr(importlib.import_module(name.rpartition(".")[0]), path.stem, sys.modules[name])
        self._execute(node, module)

    def _execute(self, node: Any, module: Any, keys: Any = ()) -> TypedRun:
        name = os.path.basename(module.__file__)
        return TypedRun(lambda: exec(compile(ast.Module([node], []), name, "exec"), vars(module)), keys)


def new(kind: Any, *arguments: Any) -> Any:
    """An object of one of your classes, as far as its constructor gets without playing."""
    if kind.__new__ is not object.__new__:
        return kind(*arguments)
    made = object.__new__(kind)
    TypedRun(lambda: made.__init__(*arguments), ["3"] * 3)
    return made


def holding(kind: Any, /, **fields: Any) -> Any:
    made = object.__new__(kind)
    vars(made).update(fields)
    return made
