"""Users' text in a CSV file."""

from harness.system.console import printable


def inert(text: str) -> str:
    """Text that a spreadsheet shows as it is, and does not run as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
