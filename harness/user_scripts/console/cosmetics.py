"""Stand-ins for the packages that only colour or decorate a script's text, so that they need not be installed."""

from collections.abc import Iterable
from types import SimpleNamespace


class StandIn(SimpleNamespace):
    """Its name tells an error of ours, such as a missing function, from one of the script's."""


class _NoCodes:
    def __getattr__(self, name: str) -> str:
        return ""


def _unchanged(text: object = "", *_: object, **__: object) -> str:
    return str(text)


def _printed(text: object = "", *_: object, end: str = "\n", **__: object) -> None:
    print(text, end=end)


def _table(rows: Iterable[Iterable[object]], *_: object, **__: object) -> str:
    return "\n".join(" | ".join(map(str, row)) for row in rows)


def _asked(prompt: str = "", *_: object) -> str:
    return input(prompt)


STAND_INS = {
    "colorama": StandIn(
        **dict.fromkeys(("Fore", "Back", "Style"), _NoCodes()),
        **dict.fromkeys(("init", "deinit", "just_fix_windows_console"), _unchanged),
    ),
    "termcolor": StandIn(colored=_unchanged, cprint=_printed),
    "pyfiglet": StandIn(
        figlet_format=_unchanged, print_figlet=_printed, Figlet=lambda *_, **__: StandIn(renderText=_unchanged)
    ),
    "tabulate": StandIn(tabulate=_table),
    "replit": StandIn(clear=_unchanged),
    "getpass": StandIn(getpass=_asked, getuser=lambda: "user"),
}
