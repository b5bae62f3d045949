"""Someone at the keyboard and the mouse, who plays at random or plays a given game."""

import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle
from random import Random
from types import SimpleNamespace
from typing import Any

from harness.user_scripts.execution.step_limit import Needed, WantsInput
from harness.user_scripts.execution.stubs import Stub

Keys = tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]
"""What to type before the first move, and for each cell."""

_MOST_ACTIONS = 50
_SIDE_OF_TURTLES_SCREEN = 700
_SHARE_OF_WORDS = 0.25
_SHARE_OF_HITS = 0.3
"""How often a click lands in a rectangle that the program tests it against."""
_SPELLINGS = ("{number}", "{row} {col}", "{row}", "{row},{col}")
_WORDS = ("X", "O", "y", "n", "1", "2", "3")


class User(ABC):
    """It also does what tkinter, turtle or pygame would do about a call of theirs."""

    _SHARE_OF_FRAMES = 0.3
    """Those with a click. The rest leave the computer time to move."""

    def __init__(self, seed: int) -> None:
        self.actions = 0
        self._chance, self._names = Random(seed), cycle(("Ann", "Bob"))
        self._widgets: list[Stub] = []
        self._pending: list[Callable[[], object]] = []
        self._side, self._point = 300, (0, 0)

    @abstractmethod
    def input(self, prompt: object = "") -> str: ...

    @abstractmethod
    def _aim(self) -> tuple[int, int]: ...

    @abstractmethod
    def _buttons(self) -> Iterator[Stub]: ...

    def on_call(self, result: Stub, args: tuple[Any, ...]) -> Any:
        """Is told of each call of a stub. Returns what the call gives, or None to leave it a stub."""
        owner, name = ("", *result.dotted.split("."))[-2:]
        if owner == "draw" or name == "blit":  # by far the commonest
            return None
        if name in ("mainloop", "done"):
            self._press_buttons()
        self._widgets.append(result)
        self._note_handler(name, args)
        self._note_size(name, result, args)
        return self._answer(owner, name)

    def _note_handler(self, name: str, args: tuple[Any, ...]) -> None:
        handler = next((each for each in args if callable(each) and not isinstance(each, Stub)), None)
        if handler is None:
            return
        if name == "after":
            self._pending.append(partial(handler, *args[2:]))
        elif name in ("bind", "tag_bind") and re.search("Button|<1>", str(args)):
            self._widgets.append(Stub("", command=lambda: handler(self._click()[-1])))
        elif name in ("onscreenclick", "onclick"):
            self._widgets.append(Stub("", command=lambda: handler(*self._on_turtles_screen())))

    def _note_size(self, name: str, result: Stub, args: tuple[Any, ...]) -> None:
        if name == "GraphWin" and len(args) > 2:
            self._side = int(min(args[1:3]))
        elif name == "set_mode" and args and isinstance(args[0], tuple | list):
            self._side = int(min(args[0]))
        elif name == "Canvas" and isinstance(result["width"], int) and isinstance(result["height"], int):
            self._side = min(result["width"], result["height"])

    def _answer(self, owner: str, name: str) -> Any:
        match owner, name:
            case _, "getMouse":
                return self._click()[-1]
            case "event", "get":
                return self._click() if self._chance.random() < self._SHARE_OF_FRAMES else []
            case ("Entry", "get") | (_, "askstring"):
                return next(self._names)
            case _, "winfo_children":
                return []
            case _, "get_pos":
                return self._point
            case "mouse", "get_pressed":
                return 1, 0, 0
            case _, "collidepoint" | "askyesno":
                return self._chance.random() < _SHARE_OF_HITS
        return None

    def _act(self) -> None:
        self.actions += 1
        if self.actions > _MOST_ACTIONS:
            raise WantsInput

    def _click(self) -> list[SimpleNamespace]:
        self._act()
        x, y = self._point = self._aim()
        place = {"button": 1, "pos": (x, y), "x": x, "y": y, "widget": Stub("its window")}
        place |= {"getX": lambda: x, "getY": lambda: y}
        return [SimpleNamespace(type=_EventType(kind), **place) for kind in ("MOUSEMOTION", "MOUSEBUTTON")]

    def _on_turtles_screen(self) -> tuple[float, float]:
        """Turtle counts from the middle of its screen, and upwards."""
        x, y = (pixels / self._side - 0.5 for pixels in self._click()[-1].pos)
        return x * _SIDE_OF_TURTLES_SCREEN, -y * _SIDE_OF_TURTLES_SCREEN

    def _new_buttons(self) -> list[Stub]:
        widgets, self._widgets = self._widgets, []
        return [widget for widget in widgets if "command" in widget.settings]

    def _press_buttons(self) -> None:
        for button in self._buttons():
            self._act()
            with suppress(Exception, Needed, SystemExit):  # a window outlives an error in a handler
                if "disabled" not in str(getattr(button["state"], "dotted", button["state"])).lower():
                    button["command"]()
                for _ in range(len(self._pending)):
                    self._act()
                    self._pending.pop(0)()
        raise WantsInput


class RandomUser(User):
    def __init__(self, seed: int, keys: Keys | None) -> None:
        super().__init__(seed)
        self._keys = self._known_keys(*keys) if keys else self._guessed_keys(seed)

    def input(self, prompt: object = "") -> str:
        self._act()
        return next(self._keys)

    def _known_keys(self, setup: Sequence[str], cells: Sequence[Sequence[str]]) -> Iterator[str]:
        yield from setup
        for _ in range(2):  # a key for a cell that the computer has taken may be lost
            for cell in self._chance.sample(cells, len(cells)):
                yield from cell
        raise WantsInput

    def _guessed_keys(self, run: int) -> Iterator[str]:
        """Each run spells its moves in one way, with words among them. Numbers from 1 suit any large board."""
        spelling, base = _SPELLINGS[run % len(_SPELLINGS)], 1 - run // len(_SPELLINGS) % 2
        for cell in cycle(self._chance.sample(range(9), 9)):
            key = spelling.format(number=cell + base, row=cell // 3 + base, col=cell % 3 + base)
            is_word = run > len(_SPELLINGS) and self._chance.random() < _SHARE_OF_WORDS
            yield self._chance.choice(_WORDS) if is_word else key

    def _aim(self) -> tuple[int, int]:
        return self._chance.randrange(self._side), self._chance.randrange(self._side)

    def _buttons(self) -> Iterator[Stub]:
        """Every button once in a random order, and again. The buttons of a new screen come first."""
        waiting: list[Stub] = []
        known: list[Stub] = []
        while (new := self._new_buttons()) or known:
            known = new if len(new) >= 9 else known + new
            waiting = self._chance.sample(new, len(new)) or waiting or self._chance.sample(known, len(known))
            yield waiting.pop()


class ScriptedUser(User):
    """Makes the moves of both players on 3x3: with the keys, or else by clicks."""

    _SHARE_OF_FRAMES = 1.0

    def __init__(self, moves: Sequence[int], keys: Keys | None) -> None:
        super().__init__(seed=0)
        setup, cells = keys or ((), tuple((str(cell),) for cell in range(9)))
        self.left = deque([*setup, *(key for cell in moves for key in cells[cell])])
        """The keys still to type, or the cells still to click."""

    def input(self, prompt: object = "") -> str:
        if not self.left:
            raise WantsInput
        return self.left.popleft()

    def _aim(self) -> tuple[int, int]:
        row, col = divmod(int(self.input()), 3)
        return (2 * col + 1) * self._side // 6, (2 * row + 1) * self._side // 6

    def _buttons(self) -> Iterator[Stub]:
        blank: list[Stub] = []
        while not blank and (new := self._new_buttons()):
            blank = [button for button in new if not str(button["text"]).strip()]
            yield from new[:1] if not blank else ()  # the first choice of a menu
        while self.left:
            yield blank[int(self.input())] if len(blank) > 1 else blank[0]  # a canvas goes by where the click is


class _EventType(Stub):
    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        return self.origin in getattr(other, "dotted", "")

    def __ne__(self, other: object) -> bool:  # type: ignore[override]
        return not self == other

    __hash__ = Stub.__hash__
