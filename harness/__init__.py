"""The judge: is a tic-tac-toe algorithm right, and how fast is it beside the others?"""

from importlib import import_module
from typing import TYPE_CHECKING

from harness.home import claim_strategies

__version__ = "1.0.0"

claim_strategies()

# Workers import this package and must start light, so each public name is imported on first use.
_PUBLIC = {
    "UsageError": "harness.errors",
    "Convention": "harness.loading.foreign.convention",
    "check": "harness.api.judging",
    "compare": "harness.api.judging",
    "assert_correct": "harness.api.judging",
    "load": "harness.api.in_process",
    "benchmark_strategy": "harness.api.in_process",
    "solve": "harness.solving.api",
    "solve_batch": "harness.solving.api",
    "census": "harness.counting.census",
    "every_position": "harness.counting.every_position",
    "board_id": "harness.counting.ids",
    "canonical_id": "harness.counting.ids",
    "board_from_id": "harness.counting.ids",
    "boards_in_class": "harness.counting.ids",
}

if TYPE_CHECKING:
    from harness.api.in_process import benchmark_strategy as benchmark_strategy
    from harness.api.in_process import load as load
    from harness.api.judging import assert_correct as assert_correct
    from harness.api.judging import check as check
    from harness.api.judging import compare as compare
    from harness.counting.census import census as census
    from harness.counting.every_position import every_position as every_position
    from harness.counting.ids import board_from_id as board_from_id
    from harness.counting.ids import board_id as board_id
    from harness.counting.ids import boards_in_class as boards_in_class
    from harness.counting.ids import canonical_id as canonical_id
    from harness.errors import UsageError as UsageError
    from harness.loading.foreign.convention import Convention as Convention
    from harness.solving.api import solve as solve
    from harness.solving.api import solve_batch as solve_batch
else:
    __all__ = [*_PUBLIC]

    def __getattr__(name: str) -> object:
        if name not in _PUBLIC:
            raise AttributeError(f"module 'harness' has no attribute {name!r}")
        return getattr(import_module(_PUBLIC[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_PUBLIC})
