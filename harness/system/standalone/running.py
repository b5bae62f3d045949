"""Typing into a whole program, or into one of its functions."""

import ast
import io
import os
import random
import sys
import threading
import types
from typing import Any

from harness.system.standalone.answers import has_news, lines_of
from harness.system.standalone.files import MOST_BYTES, find, statements, work_on_a_copy

SECONDS = 20


class TypedRun(io.TextIOBase):
    """Calls `action` and types `keys` into it, until it ends or waits for more. Keeps what it printed last."""

    def __init__(self, action: Any, keys: Any = ()) -> None:
        self.action, self.keys, self.text = action, list(keys), ""
        self.screens: list[str] = []
        self.result: Any = "the end of the program"
        self.error: Any = None
        self.waits, self.stopped = False, threading.Event()
        usual = sys.stdin, sys.stdout, sys.argv
        sys.stdin, sys.stdout, sys.argv = self, self, sys.argv[:1]
        threading.stack_size(64 << 20)
        threading.Thread(target=self.work, daemon=True).start()
        if not self.stopped.wait(SECONDS) or len(self.text) > MOST_BYTES:
            self.error = AssertionError("it neither ended nor asked for a move")
        sys.stdin, sys.stdout, sys.argv = usual
        self.lines = lines_of(self.text)

    def work(self) -> None:
        try:
            self.result = self.action()
        except SystemExit as end:
            self.text += end.code if isinstance(end.code, str) else ""
        except Exception as error:
            self.error = error
        self.stopped.set()

    def write(self, text: str) -> int:
        self.text += text
        if len(self.text) > MOST_BYTES:
            self.wait()
        return len(text)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        if not self.keys:
            self.wait()
        self.screens.append(self.text)
        self.text = ""
        return f"{self.keys.pop(0)}\n"

    def wait(self) -> None:
        """Never returns, since the program might catch an exception and carry on."""
        self.waits = True
        self.stopped.set()
        threading.Event().wait()

    def reconfigure(self, **options: Any) -> None:
        """Some programs set the encoding of their output."""


def seed_chance(seed: int) -> None:
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)


def play(name: str, keys: Any, seed: int = 0) -> TypedRun:
    """Run your whole program, and type these lines into it."""
    path, main = find(name), types.ModuleType("__main__")
    work_on_a_copy(path)
    main.__file__, body = os.path.abspath(path.name), statements(path)

    def program() -> None:
        screen: Any = sys.stdin
        for statement in body:
            typed = len(screen.screens)
            try:
                exec(compile(ast.Module([statement], []), str(path), "exec"), vars(main))
            except Exception:
                if path.suffix != ".ipynb" or len(screen.screens) > typed:  # Jupyter goes on to the next cell
                    raise
            if path.suffix == ".ipynb" and len(screen.screens) > typed + 2:  # the game has been played
                return

    seed_chance(seed)
    run = TypedRun(program, keys)
    for key, screen in reversed([*zip(keys, run.screens)]):  # noqa: B905
        if key:
            break
        run.lines[:0] = lines_of(screen)  # it only paused for Enter
    print("Typed:", *keys[: len(run.screens)], "\nAfter that, it printed:", *run.lines[-25:], sep="\n    ")
    if run.error:
        raise run.error
    return run


def ask(function: Any, *arguments: Any) -> Any:
    """What your function returns. It may pause for Enter."""
    run = TypedRun(lambda: function(*arguments), [""] * 3)
    if run.error:
        raise run.error
    return run.result


def printed_by(function: Any, *arguments: Any) -> str:
    """All that your function prints, on one line."""
    run = TypedRun(lambda: function(*arguments), [""] * 3)
    text = " ".join(" ".join(lines_of("".join([*run.screens, run.text]))).split())
    if run.error and not has_news(text):
        raise run.error
    return text
