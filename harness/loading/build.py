"""From a `Code` to the class that it names. This runs in a worker, or in the user's own test process."""

from importlib import import_module
from pathlib import Path
from typing import Any

from harness import user_scripts
from harness.loading import dependencies, native
from harness.loading.contestant import Code
from harness.user_scripts.execution import guard


def build(code: Code) -> type[Any]:
    """The contestant's class, from a fresh execution of its source."""
    cls = _with_parameters(_build_alone(code), code) if code.parameters else _build_alone(code)
    if code.check is None:
        return cls
    check = build(code.check)
    return type(cls.__name__, (cls,), {"name": f"{cls.name}+{check.name}", "win_check": check})


def make_ready(code: Code) -> None:
    """Do our own part of loading a user's file, so that its set-up time shows only what the file itself does."""
    if code.is_built_in or not code.path or code.module or code.pickled is not None:
        return
    if guard.is_in_a_worker():
        dependencies.admit(code)
    if code.recipe is not None:
        import_module("harness.user_scripts.conventions.adapters")
        import_module("harness.user_scripts.execution.runner")


def _with_parameters(cls: type[Any], code: Code) -> type[Any]:
    """A user's class is changed, as its code may read `Class.attribute`. Others may inherit from a built-in one."""
    from harness.loading.parameters import value_for

    values = {attribute: value_for(cls, attribute, typed) for attribute, typed in code.parameters}
    if code.is_built_in:
        return type(cls.__name__, (cls,), {"name": cls.name, "__doc__": cls.__doc__, **values})
    for attribute, value in values.items():
        setattr(cls, attribute, value)
    return cls


def _build_alone(code: Code) -> type[Any]:
    if code.recipe is not None:
        if code.pickled is not None:
            return user_scripts.build_callable(native.unpickle(code), code.recipe)
        dependencies.admit(code)
        return user_scripts.build(Path(code.path or ""), code.recipe)
    cls: type[Any] = (
        native.unpickle(code) if code.pickled is not None else getattr(native.execute(code), code.attribute or "")
    )
    return cls
