"""Stand-ins for the packages that only colour or decorate a script's text, so that they need not be installed."""

from types import SimpleNamespace


class _NoCodes:
    def __getattr__(self, name: str) -> str:
        return ""


def _unchanged(text: object = "", *_: object, **__: object) -> str:
    return str(text)


def _printed(text: object = "", *_: object, end: str = "\n", **__: object) -> None:
    print(text, end=end)


def _asked(prompt: str = "", *_: object) -> str:
    return input(prompt)


STAND_INS = {
    "colorama": SimpleNamespace(
        **dict.fromkeys(("Fore", "Back", "Style"), _NoCodes()),
        **dict.fromkeys(("init", "deinit", "just_fix_windows_console"), _unchanged),
    ),
    "termcolor": SimpleNamespace(colored=_unchanged, cprint=_printed),
    "pyfiglet": SimpleNamespace(
        figlet_format=_unchanged, Figlet=lambda *_, **__: SimpleNamespace(renderText=_unchanged)
    ),
    "replit": SimpleNamespace(clear=_unchanged),
    "getpass": SimpleNamespace(getpass=_asked, getuser=lambda: "user"),
}
