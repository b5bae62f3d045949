"""Objects that take the place of windows, missing packages and whatever else we do not supply."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, ClassVar, NoReturn

from harness.user_scripts.execution.step_limit import Needed

UNSET = "is set only while the game is played"


class Stub:
    """Accepts any use that cannot affect an answer, such as drawing, and raises `Needed` at any that can.

    It remembers its options, since many programs keep their board on the faces of buttons.
    """

    listener: ClassVar[Callable[["Stub", tuple[Any, ...]], Any] | None] = None
    """Is told the result and the arguments of each call, and may return another result."""

    def __init__(self, origin: str, dotted: str = "", /, **settings: Any) -> None:
        self.origin, self.dotted, self.settings = origin, dotted, settings

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in ("origin", "dotted", "settings"):
            raise AttributeError(name)
        return self[name] if name == "text" else Stub(self.origin, f"{self.dotted}.{name}")

    def __call__(self, *args: Any, **options: Any) -> Any:
        if len(args) == 1 and not options and isinstance(args[0], FunctionType | type) and "click" not in self.dotted:
            return args[0]  # used as a decorator
        text = {"text": options.get("value", "")} if self.dotted.endswith(("Var", "Button")) else {}
        return _announced(Stub(self.origin, self.dotted, **text | options), args)

    def __getitem__(self, key: object) -> Any:
        unset = {"text": "", "state": "normal"}.get(key, Stub(self.origin)) if isinstance(key, str) else self
        return self.settings.get(key, unset) if isinstance(key, str) else unset

    def __setitem__(self, key: object, value: object) -> None:
        self.configure(**{str(key): value})

    def configure(self, *args: Any, **options: Any) -> None:
        self.settings.update(options)
        _announced(Stub(self.origin, "configure", text=options.get("text")), ())

    def get(self, *args: Any) -> Any:
        return self["text"] if "text" in self.settings else self.__getattr__("get")(*args)

    def set(self, text: object, *_: object) -> None:
        self.configure(text=text)

    def __mro_entries__(self, bases: object) -> tuple[type]:
        def widget(instance: object) -> Stub:
            return vars(instance).setdefault("_widget", Stub(self.origin))  # type: ignore[no-any-return]

        members = {
            "__init__": lambda instance, *args, **options: setattr(instance, "_widget", self(*args, **options)),
            "__getattr__": lambda instance, name: getattr(widget(instance), name),
            "__getitem__": lambda instance, key: widget(instance)[key],
            "__setitem__": lambda instance, key, value: widget(instance).__setitem__(key, value),
        }
        return (type("Base", (), members),)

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


def widget(text: object) -> Stub:
    """A button or a variable of a window, with this text."""
    return Stub("its window", text=text)


def _announced(result: Stub, args: tuple[Any, ...]) -> Any:
    instead = Stub.listener(result, args) if Stub.listener else None
    return result if instead is None else instead
