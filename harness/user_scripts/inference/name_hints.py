"""What names suggest, in several languages. They only order guesses and break ties: behaviour decides."""

import re

from harness.user_scripts.conventions.options import Role

_PARAMETERS = {
    Role.BOARD: r"board|grid|field|^b$|^bo$|brd|state|game|matri|table|tab|grille|plateau|feld|brett|pole|plansza"
    r"|squares|tiles",
    Role.OTHER: r"opp|enemy|other|human|rival|advers|gegner|^h_|^hu",
    Role.MARK: r"player|mark|letter|^le$|s[iy]mb|sign|piece|token|colou?r|turn|side|char|icon|^p$|ju[eg]|jog|joue"
    r"|spieler|comp|^ai|bot|^c_|who|stone|xo",
    Role.ROW: r"row|^[rxi]$|fila|lin[hg]|lig|zeile|riga",
    Role.COL: r"col|^[cyj]$|spalte",
    Role.SIZE: r"size|^n$|dim|^rows$|^cols$|width|height|taille|taman",
    Role.K: r"^k$|length|in_a_row|to_win|streak|need|target|win_?(len|count|cond)",
    Role.CELL: r"square|cell|pos|ind|idx|move$|spot|case",
    Role.PLAYED: r"count|moves|turns|round|step|^turn$",
    Role.LEFT: r"depth|prof|tiefe|ply|plies|ahead|horizon$|glubin",
}
_WIN = re.compile(
    r"w[io]n(?!dow)|vict|vit[oó]r|venc|ga[gn]{1,2}[aehnoó]|gewi|gewo|sieg|vin[cnt]|vainq|wygr|pobed|kazan|menang"
)
_END = re.compile(r"over|end|termin|result|status|state|check|verif|outcome|finish|fin$|judge|pr[uü]e?f|compr|contr")
_PART = re.compile(
    r"(?<!a_)(?<!in)row|col(?!o[ur])|diag|hori[zs]|vert|line|fila|linha|ligne|zeile|spalte|reihe|rig[ah]|cross|direct"
)
_FORESIGHT = re.compile(r"can_|could|will|would|next|almost|threat|block|fork|possib|potential|move|heur|eval|score")
_CASUAL = re.compile(r"rand|easy|medium|dumb|naive|simple|alea|facil|zufall|human|user|novice|beginner")
_STRONG = re.compile(r"hard|impos|expert|unbeat|perfect|minimax|dif[fií]|schwer")
_CHOOSER = re.compile(
    r"best|mini_?max|min_?max|nega|alpha|(^|_)(ai|ia|ki|bot|cpu|pc)(_|$)|comp(u|_|$)|choo?[si]|optim|mejor|melhor|meilleur"
    r"|ordi|maquina|robot|get_?move|next_?move|think|decide|smart|strateg"
)
CHANCE = frozenset({"random", "choice", "randint", "randrange", "shuffle"})
LEVEL = re.compile(r"level|diffic|dific|mode|nive|hard|skill|schwier", re.IGNORECASE)
TURN = re.compile(r"turn|current|active|to_?move", re.IGNORECASE)
LOSER = re.compile(r"(?<!c)los[et]|perd|verl[io]")
GOMOKU = re.compile(r"gomoku|gobang|omok|wuziqi|five_?in", re.IGNORECASE)
GRAVITY = re.compile(r"connect_?(4|four)|drop|gravit|puissance|vier_?gewinnt|open_?row|four_?in", re.IGNORECASE)


def hinted_roles(parameter: str) -> list[Role]:
    return [role for role, pattern in _PARAMETERS.items() if re.search(pattern, parameter.lower())]


def win_likeness(words: str) -> int:
    """2 for a name that speaks of winning, 1 for one that speaks of checking or of the end, else 0."""
    if _FORESIGHT.search(words):
        return 0
    return 2 if _WIN.search(words) else 1 if _END.search(words) else 0


def strongest_first(levels: list[str]) -> list[str]:
    """The names of levels of play. Programs tend to list them from the weakest up."""
    last_first = levels[::-1]
    return sorted(last_first, key=lambda level: (not _STRONG.search(level.lower()), names_casual_play(level.lower())))


def names_a_part(words: str) -> bool:
    return bool(_PART.search(words))


def names_a_size(variable: str) -> bool:
    return bool(re.search(r"size|rows|cols|width|height|length", variable, re.IGNORECASE))


def looks_ahead(words: str) -> bool:
    return bool(_FORESIGHT.search(words))


def names_casual_play(words: str) -> bool:
    return bool(_CASUAL.search(words))


def names_a_chooser(words: str) -> bool:
    return bool(_CHOOSER.search(words))
