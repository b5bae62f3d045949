"""The judge: is a tic-tac-toe algorithm right, and how fast is it beside the others?"""

from importlib import import_module

from harness.home import claim_strategies

__version__ = "1.0.0"

claim_strategies()

# Workers import this package and must start light, so each public name is imported on first use.
_PUBLIC = {
    "UsageError": "harness.errors",
    "solve": "harness.solving.api",
    "solve_batch": "harness.solving.api",
    "census": "harness.counting.census",
    "every_position": "harness.counting.every_position",
    "board_id": "harness.counting.ids",
    "canonical_id": "harness.counting.ids",
    "board_from_id": "harness.counting.ids",
    "boards_in_class": "harness.counting.ids",
}


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)
