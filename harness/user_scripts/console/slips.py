"""Telling the errors that a script would raise for anybody from those that our answers may have caused."""

import ast
import re
from collections.abc import Iterable

_OF_OTHER_PYTHONS = frozenset({"raw_input", "xrange", "unicode", "basestring", "long", "reduce", "get_ipython"})
_WRONG_CALL = re.compile(r"(positional|keyword) argument|'(function|method|module)' object|non-iterable function")


def is_a_slip(error: BaseException, trees: Iterable[ast.Module], *, has_read: bool) -> bool:
    """Once it has read a line, a name may be unset only because that answer was none of those that it expects."""
    if isinstance(error, NameError):
        return error.name not in _OF_OTHER_PYTHONS and (not has_read or error.name in _never_set(trees))
    return isinstance(error, TypeError) and bool(_WRONG_CALL.search(str(error)))


def _never_set(trees: Iterable[ast.Module]) -> set[str]:
    names = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)]
    return {each.id for each in names} - {each.id for each in names if isinstance(each.ctx, ast.Store)}
