"""The builtins and modules that a script sees. We call functions whose purpose we do not know, so none of
them may wait, open a window, start a program or reach the network by accident."""

import builtins
import importlib
import re
import sys
from collections.abc import Callable, Iterable
from functools import cache, partial
from types import ModuleType
from typing import Any

from harness.user_scripts.execution import guard
from harness.user_scripts.execution.console import Console
from harness.user_scripts.execution.step_limit import Halt
from harness.user_scripts.execution.stubs import Stub

_WINDOWS = """tkinter Tkinter customtkinter turtle pygame pyglet kivy wx PyQt5 PyQt6 PySide2 PySide6 PySimpleGUI guizero
    arcade pyxel ursina flet simplegui graphics gi"""
_WEB_PAGES = "flask django streamlit fastapi gradio ipywidgets"
_SINGLE_KEYS = "curses textual pynput keyboard msvcrt tty readchar"
_OTHERS = """PIL matplotlib seaborn IPython cv2 pyautogui playsound winsound pyttsx3 subprocess webbrowser socket
    socketserver requests httpx urllib urllib3 http smtplib ftplib discord getpass termios antigravity"""
INTERFACES = {
    **dict.fromkeys(_WINDOWS.split(), "it is played in a window"),
    **dict.fromkeys(_WEB_PAGES.split(), "it is played on a web page"),
    **dict.fromkeys(_SINGLE_KEYS.split(), "it reads single keys, not lines"),
}
"""The packages that take the place of the console, each with the reason why we cannot type into its programs."""
NEVER_IMPORTED = frozenset((*INTERFACES, *_OTHERS.split()))
NEVER_RUN = "the package `{}`, which is never run during a check"
_LEETCODE_MODULES = ("typing", "string", "math", "operator", "bisect", "heapq", "functools", "itertools", "collections")
_ONLY_FOR_THE_SCREEN = re.compile(r"\W*($|(cls|clear|pause|color|title|mode|chcp|tput|reset|stty|say|afplay)\b)", re.I)


def builtins_for(console: Console) -> dict[str, Any]:
    """A program whose screen is read gets no name that it would lack when its author runs it."""
    talk = {"print": console.print, "display": console.print, "input": console.input}
    ours = {"exit": sys.exit, "quit": sys.exit, "breakpoint": _nothing}
    elsewhere = {"raw_input": console.input, "xrange": range, "get_ipython": Stub("IPython")}
    lenient = {} if console.is_read else _leetcode_names() | elsewhere
    return {**lenient, **vars(builtins), **talk, **ours, guard.HALT: Halt}


def tamed(module: ModuleType) -> ModuleType:
    """The module, or a copy of it without the functions that wait or start programs."""
    if module.__name__ not in _REPLACED:
        return module
    copy = ModuleType(module.__name__)
    vars(copy).update(vars(module), **_REPLACED[module.__name__])
    return copy


def stand_in(package: str) -> ModuleType:
    """It has only the members in `STAND_INS`, since any other might have printed something."""
    module, members = ModuleType(package), STAND_INS[package]
    vars(module).update(members, __all__=list(members), __getattr__=Stub(NEVER_RUN.format(package)).needed)
    return module


def _nothing(*_: object, **__: object) -> int:
    return 0


def _skipped(command: object = "", *_: object, **__: object) -> int:
    """The program goes on as if its command had run, so what it does next may be no fault of its own."""
    if (rules := guard.active()) and not _ONLY_FOR_THE_SCREEN.match(str(command)):
        rules.note(f"run the command {guard.shown(str(command))[:80]!r}")
    return 0


def _skipped_process(*arguments: object, **options: object) -> Stub:
    _skipped(*arguments)
    return Stub("the result of a command, which is never run during a check")


def _connect(*arguments: Any, **options: Any) -> Any:
    """`ATTACH` and `VACUUM INTO` open a file without an audit event."""
    import sqlite3

    def authorize(action: int, name: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_ATTACH:
            sys.audit("sqlite3.connect", "/a database" if name is None else name)  # None for a bound parameter
        return sqlite3.SQLITE_OK

    connection = sqlite3.connect(*arguments, **options)
    connection.set_authorizer(authorize)
    return connection


class _NoCodes:
    def __getattr__(self, name: str) -> str:
        return ""


def _unchanged(text: object = "", *_: object, **__: object) -> str:
    return str(text)


def _printed(text: object = "", *_: object, end: str = "\n", **__: object) -> None:
    print(text, end=end)


def _table(rows: Iterable[Iterable[object]], *_: object, **__: object) -> str:
    return "\n".join(" | ".join(map(str, row)) for row in rows)


_REPLACED: dict[str, dict[str, Callable[..., object]]] = {
    "time": {"sleep": _nothing},
    "os": {"_exit": sys.exit, "kill": _nothing, **dict.fromkeys(("system", "popen", "startfile"), _skipped)},
    "sqlite3": {"connect": _connect},
}
STAND_INS: dict[str, dict[str, object]] = {
    "colorama": {
        **dict.fromkeys(("Fore", "Back", "Style"), _NoCodes()),
        **dict.fromkeys(("init", "deinit", "just_fix_windows_console"), _unchanged),
    },
    "termcolor": {"colored": _unchanged, "cprint": _printed},
    "pyfiglet": {
        **dict.fromkeys(("figlet_format", "renderText"), _unchanged),
        "print_figlet": _printed,
        "Figlet": lambda *_, **__: stand_in("pyfiglet"),
    },
    "tabulate": {"tabulate": _table},
    "replit": {"clear": _unchanged},
    "getpass": {"getpass": lambda prompt="", *_: input(prompt), "getuser": partial(str, "user")},
    "subprocess": {
        **dict.fromkeys(("run", "call", "check_call", "check_output", "Popen"), _skipped_process),
        **dict.fromkeys(("PIPE", "DEVNULL", "STDOUT")),
        **dict.fromkeys(("CalledProcessError", "SubprocessError"), OSError),
    },
}
"""For a program whose screen is read: packages that only decorate what is printed, or that would leave our console."""


@cache
def _leetcode_names() -> dict[str, object]:
    modules = {name: importlib.import_module(name) for name in _LEETCODE_MODULES}
    names = {word: value for module in modules.values() for word, value in vars(module).items() if word[0] != "_"}
    return names | modules | {"deepcopy": importlib.import_module("copy").deepcopy}
