"""The builtins and modules that a script sees. We call functions whose purpose we do not know, so none of
them may wait, open a window, start a program, reach the network or change a file by accident."""

import builtins
import importlib
import os
import sys
from functools import cache
from types import ModuleType
from typing import Any

from harness.user_scripts.execution.step_limit import WantsInput
from harness.user_scripts.execution.stubs import Stub

NEVER_IMPORTED = frozenset(
    """tkinter Tkinter customtkinter turtle pygame pyglet kivy wx PyQt5 PyQt6 PySide2 PySide6 PySimpleGUI guizero
    curses PIL matplotlib seaborn IPython ipywidgets streamlit cv2 pyautogui keyboard pynput playsound winsound pyttsx3
    subprocess shutil webbrowser socket socketserver requests httpx urllib urllib3 http smtplib ftplib flask discord
    sqlite3 getpass msvcrt termios tty antigravity""".split()  # noqa: SIM905
)
_DISABLED = {
    "time": "sleep",
    "os": "system popen startfile remove unlink rmdir removedirs rename replace mkdir makedirs chdir kill execv execl",
}
_LEETCODE_MODULES = ("typing", "string", "math", "operator", "bisect", "heapq", "functools", "itertools", "collections")
_PATIENCE = 3
"""A call may pause for Enter this often before we take it to be playing."""


class Console:
    """What one call printed, and how often it asked for input."""

    def __init__(self) -> None:
        self.printed: list[tuple[object, ...]] = []
        self.listening = False
        self.asked = 0
        self.reply = ""

    def reset(self, reply: str = "") -> None:
        self.printed.clear()
        self.asked, self.reply = 0, reply

    def print(self, *values: object, **_: object) -> None:
        if self.listening:
            self.printed.append(values)

    def input(self, prompt: object = "") -> str:
        self.asked += 1
        if self.asked > _PATIENCE:
            raise WantsInput
        self.print(prompt)
        return self.reply


def builtins_for(console: Console) -> dict[str, Any]:
    talk = {"print": console.print, "display": console.print, "input": console.input, "raw_input": console.input}
    ours = {"exit": sys.exit, "quit": sys.exit, "open": _open, "xrange": range, "get_ipython": Stub("IPython")}
    return {**_leetcode_names(), **vars(builtins), **talk, **ours}


def tamed(module: ModuleType) -> ModuleType:
    """The module, or a copy of it without the functions that wait or do harm."""
    if module.__name__ not in _DISABLED:
        return module
    copy = ModuleType(module.__name__)
    vars(copy).update(vars(module), _exit=sys.exit)
    vars(copy).update(dict.fromkeys(_DISABLED[module.__name__].split(), lambda *_, **__: 0))
    return copy


def _open(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
    if set(mode) & set("wax+"):
        return open(os.devnull, mode.replace("x", "w"), *args, **options)
    return open(file, mode, *args, **options)


@cache
def _leetcode_names() -> dict[str, object]:
    modules = {name: importlib.import_module(name) for name in _LEETCODE_MODULES}
    names = {word: value for module in modules.values() for word, value in vars(module).items() if word[0] != "_"}
    return names | modules | {"deepcopy": importlib.import_module("copy").deepcopy}
