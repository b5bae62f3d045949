"""Someone at the keyboard and the mouse who plays at random. Only the calls that this causes are of interest."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle
from random import Random
from types import SimpleNamespace
from typing import Any

from harness.user_scripts.execution.step_limit import Needed, WantsInput
from harness.user_scripts.execution.stubs import Stub

_MOST_ACTIONS = 50
_SHARE_OF_WORDS = 0.25
_SHARE_OF_HITS = 0.3
"""How often a click lands in a rectangle that the program tests it against."""
_SPELLINGS = ("{number}", "{row} {col}", "{row}", "{row},{col}")
_WORDS = ("X", "O", "y", "n", "1", "2", "3")


def guessed_keys(run: int, chance: Random) -> Iterator[str]:
    """For a program whose controls are not known. Each run spells its moves in one way, with words among them."""
    spelling, base = _SPELLINGS[run % len(_SPELLINGS)], run // len(_SPELLINGS) % 2
    for cell in cycle(chance.sample(range(9), 9)):
        row, col = divmod(cell, 3)
        key = spelling.format(number=cell + 1 - base, row=row + base, col=col + base)
        yield chance.choice(_WORDS) if run > len(_SPELLINGS) and chance.random() < _SHARE_OF_WORDS else key


def known_keys(setup: Sequence[str], cells: Sequence[Sequence[str]], chance: Random) -> Iterator[str]:
    yield from setup
    for _ in range(2):  # a key for a cell that the computer has taken may be lost
        for keys in chance.sample(cells, len(cells)):
            yield from keys


class RandomUser:
    def __init__(self, keys: Iterator[str], chance: Random) -> None:
        self._keys, self._chance = keys, chance
        self.actions = 0
        self._widgets: list[Stub] = []
        self._pending: list[Callable[[], object]] = []
        self._window, self._point = (300, 300), (0, 0)

    def input(self, prompt: object = "") -> str:
        self._act()
        if (key := next(self._keys, None)) is None:
            raise WantsInput
        return key

    def on_call(self, result: Stub, args: tuple[Any, ...]) -> Any:
        """What tkinter, turtle or pygame would do about a call of theirs."""
        handlers = [argument for argument in args if callable(argument) and not isinstance(argument, Stub)]
        match result.dotted.split("."):
            case [*_, "mainloop" | "done"]:
                self._click_widgets()
            case [*_, "after"] if handlers:
                self._pending.append(partial(handlers[0], *args[2:]))
            case [*_, "bind" | "tag_bind"] if handlers and re.search("Button|<1>", str(args)):
                self._widgets.append(Stub("", command=lambda: handlers[0](self._click())))
            case [*_, "set_mode"] if args and isinstance(args[0], tuple | list):
                self._window = int(args[0][0]), int(args[0][1])
            case [*_, "event", "get"]:
                return [self._click()] if self._chance.random() < _SHARE_OF_HITS else []
            case [*_, "winfo_children"]:
                return []
            case [*_, "get_pos"]:
                return self._point
            case [*_, "mouse", "get_pressed"]:
                return 1, 0, 0
            case [*_, "collidepoint" | "askyesno"]:
                return self._chance.random() < _SHARE_OF_HITS
            case _:
                self._widgets.append(result)
        return None

    def _act(self) -> None:
        self.actions += 1
        if self.actions > _MOST_ACTIONS:
            raise WantsInput

    def _click(self) -> SimpleNamespace:
        self._act()
        x, y = self._point = self._chance.randrange(self._window[0]), self._chance.randrange(self._window[1])
        return SimpleNamespace(type=_MouseEvent(""), button=1, pos=(x, y), x=x, y=y, widget=Stub("its window"))

    def _click_widgets(self) -> None:
        """Every button once in a random order, and again. The buttons of a new screen come first."""
        waiting: list[Stub] = []
        known: list[Stub] = []
        while True:
            self._act()
            new = [widget for widget in self._widgets if "command" in widget.settings]
            self._widgets.clear()
            known = new if len(new) >= 9 else known + new
            waiting = self._chance.sample(new, len(new)) or waiting or self._chance.sample(known, len(known))
            with suppress(Exception, Needed, SystemExit):  # a window outlives an error in a handler
                if self._pending:
                    self._pending.pop(0)()
                elif _is_enabled(button := waiting.pop()):
                    button["command"]()


def _is_enabled(button: Stub) -> bool:
    return "disabled" not in str(getattr(button["state"], "dotted", button["state"])).lower()


class _MouseEvent(Stub):
    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        return "MOUSEBUTTON" in getattr(other, "dotted", "")

    def __ne__(self, other: object) -> bool:  # type: ignore[override]
        return not self == other

    __hash__ = Stub.__hash__
