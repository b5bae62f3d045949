"""The helpers that a generated test calls. Each test gets a copy of those that it needs, so it runs on plain Python.

Stored results hold tests that call them, so their names and parameters stay as they are.
"""

import ast
import re
from functools import cache
from pathlib import Path

from harness.system.standalone.answers import RESULTS, gist

__all__ = ["RESULTS", "gist", "helpers_for"]


def helpers_for(body: str) -> str:
    """The source of the imports and the helpers that a test's body needs."""
    parts = {name: text for name, text in _statements().items() if name != "of_notebook" or ".ipynb" in body.lower()}
    needed, text = set[str](), body
    while more := parts.keys() & set(re.findall(r"\w+", text)) - needed:
        needed |= more
        text = " ".join(parts[each] for each in more)
    chosen = [parts[each] for each in parts if each in needed]
    imports = sorted(each for each in chosen if each.startswith(("import ", "from ")))
    blocks = [each for each in chosen if each.startswith(("def ", "class "))]
    constants = [each for each in chosen if each not in imports and each not in blocks]
    return "\n\n\n".join(["\n".join([*imports, "", *constants]), *blocks])


@cache
def _statements() -> dict[str, str]:
    """The text of each statement of the helpers, under the name that it defines."""
    found = {}
    for module in "files", "answers", "running", "definitions":
        source = re.sub(r"  # (type|noqa):.*", "", Path(__file__).with_name(f"{module}.py").read_text("utf-8"))
        for node in ast.parse(source).body[1:]:
            text = ast.get_source_segment(source, node) or ""
            if not text.startswith(f"from {__name__}"):
                found[re.findall(r"(?:.*import |def |class |)(\w+)", text)[0]] = text
    return found
