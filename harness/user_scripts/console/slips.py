"""Telling the errors that a script would raise for anybody from those that our answers may have caused."""

import ast
import re
import typing
from collections.abc import Iterable

_GIVEN_ELSEWHERE = {"raw_input", "xrange", "unicode", "basestring", "long", "reduce", "get_ipython", *typing.__all__}
"""By Python 2, a notebook or LeetCode. So may any name be by `import *`, from a package that we stand in for."""
_WRONG_CALL = re.compile(r"(positional|keyword) argument|'(function|method|module)' object|non-iterable function")


def is_a_slip(error: BaseException, trees: Iterable[ast.Module], *, has_read: bool) -> bool:
    """Once it has read a line, a name may be unset only because that answer was none of those that it expects."""
    if isinstance(error, NameError):
        nodes = [node for tree in trees for node in ast.walk(tree)]
        is_ours = error.name in _GIVEN_ELSEWHERE or any(getattr(node, "name", "") == "*" for node in nodes)
        return not is_ours and (not has_read or error.name in _never_set(nodes))
    return isinstance(error, TypeError) and bool(_WRONG_CALL.search(str(error)))


def _never_set(nodes: Iterable[ast.AST]) -> set[str]:
    names = [node for node in nodes if isinstance(node, ast.Name)]
    return {each.id for each in names} - {each.id for each in names if isinstance(each.ctx, ast.Store)}
