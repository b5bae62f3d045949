"""Objects that take the place of windows, missing packages and whatever else we do not supply."""

from types import FunctionType
from typing import Any, ClassVar, NoReturn

from harness.user_scripts.execution.step_limit import Needed

UNSET = "is set only while the game is played"


class Stub:
    """Accepts any use that cannot affect an answer, such as drawing, and raises `Needed` at any that can.

    It remembers one thing, its text, since many programs keep their board on the faces of buttons.
    """

    shown: ClassVar[list[tuple[object, ...]] | None] = None
    """Where to note the words put on screen, while a call is being watched."""

    def __init__(self, origin: str, text: object = "") -> None:
        self.origin = origin
        self.text = text

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "origin":
            raise AttributeError(name)
        return Stub(self.origin)

    def __call__(self, *args: Any, **options: Any) -> Any:
        if len(args) == 1 and not options and isinstance(args[0], FunctionType | type):
            return args[0]  # used as a decorator
        self._show(*args, *options.values())
        return Stub(self.origin, options.get("text", ""))

    def __getitem__(self, key: object) -> Any:
        return self.text if key == "text" else Stub(self.origin)

    def __setitem__(self, key: object, value: object) -> None:
        if key == "text":
            self.configure(text=value)

    def configure(self, *args: Any, **options: Any) -> None:
        self.text = options.get("text", self.text)
        self._show(options.get("text"))

    def _show(self, *values: object) -> None:
        if Stub.shown is not None:
            Stub.shown.append(tuple(value for value in values if isinstance(value, str)))

    def __mro_entries__(self, bases: object) -> tuple[type]:
        origin = self.origin

        def inherited(_: object, name: str) -> Any:
            return getattr(Stub(origin), name)

        return (type("Base", (), {"__init__": lambda *_, **__: None, "__getattr__": inherited}),)

    def __repr__(self) -> str:
        return ""

    def __format__(self, spec: str) -> str:
        return ""

    def _absorb(self, *_: object) -> "Stub":
        return self

    def needed(self, *_: object) -> NoReturn:
        raise Needed(self.origin)

    cget, config = __getitem__, configure
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __or__ = __ror__ = __neg__ = _absorb
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __enter__ = _absorb
    __bool__ = __len__ = __iter__ = __contains__ = __index__ = __float__ = needed
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = needed
    __hash__ = object.__hash__

    def __exit__(self, *_: object) -> None:
        return None


class Widget(Stub):
    """A cell of a board that lives in a window."""

    def __init__(self, text: object) -> None:
        super().__init__("its window", text)

    def get(self) -> object:
        return self.text

    def set(self, text: object) -> None:
        self.text = text
