"""Features whose heavy dependency is an extra."""

from importlib.util import find_spec

from harness.errors import UsageError


def require(module: str, extra: str, feature: str) -> None:
    """Refuse, with the install command, unless `module` can be imported."""
    if find_spec(module) is None:
        raise UsageError(
            f'{feature} needs the "{extra}" extra. In a clone of mnk-harness, run: pip install ".[{extra}]"'
        )
