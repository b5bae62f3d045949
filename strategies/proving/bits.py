"""Sets of cells as 64-bit words, and the one way the solver's functions are compiled.

Every word is a signed integer, because numba turns a mix of signed and unsigned into floats.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# The kernel allocates nothing, so it can do without reference counts, which would cost more than the search.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Mark a part of the kernel. It is compiled, and cached, with the search that calls it."""
    return register_jitable(**OPTIONS)(function)


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(context: Any, word: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, signature, args: emit(builder, args[0])

    return cast(Callable[[int], int], intrinsic(typed))


count = _instruction(lambda builder, word: builder.ctpop(word))
"""How many cells a set holds."""

first = _instruction(lambda builder, word: builder.cttz(word, ir.IntType(1)(0)))
"""The least cell of a set."""

least = _instruction(lambda builder, word: builder.and_(word, builder.neg(word)))
"""The set of only the least cell."""

rest = _instruction(lambda builder, word: builder.and_(word, builder.sub(word, word.type(1))))
"""A set without its least cell. Written as `word & (word - 1)` it would overflow on cell 63, which numba forbids."""
