"""What names suggest, in several languages. They order the guesses, and say which function to mention in a notice."""

import re
from typing import Any

from harness.user_scripts.conventions.boards import Member
from harness.user_scripts.conventions.options import Role

_PARAMETERS = {
    Role.BOARD: r"^(?!.*(size|width|height)).*(board|grid|field|^b$|^bo$|brd|state|game|matri|tab"
    r"|grille|plateau|feld|brett|pole|plansza|squares|tiles)",
    Role.OTHER: r"opp|enemy|other|human|rival|advers|gegner|^h_|^hu",
    Role.MARK: r"player|mark|letter|^le$|s[iy]mb|sign|piece|token|colou?r|turn|side|char|icon|^p$|ju[eg]|jog|joue"
    r"|spieler|comp|^ai|bot|^c_|who|stone|xo",
    Role.ROW: r"row|^[rxi]$|(last|pos|current)_?[xi]$|^x_?pos|fila|lin[hg]|lig|zeile|riga",
    Role.COL: r"col|^[cyj]$|(last|pos|current)_?[yj]$|^y_?pos|spalte",
    Role.SIZE: r"size|^sz$|^n$|dim|^rows$|^cols$|width|height|taille|taman",
    Role.K: r"^k$|length|in_a_row|to_win|streak|need|target|win_?(len|count|con)",
    Role.CELL: r"square|cell|pos|ind|idx|move$|spot|case",
    Role.PLAYED: r"count|moves|turns|round|step|^turn$",
    Role.LEFT: r"depth|prof|tiefe|ply|plies|ahead|horizon$|glubin",
}
WIN = re.compile(
    r"^(?!.*(can_|could|will|would|next|almost|threat|block|fork|possib|potential|move|heur|eval|score))"
    r".*(w[io]n(?!dow)|vict|vit[oó]r|venc|ga[gn]{1,2}[aehnoó]|gewi|gewo|sieg|vin[cnt]|vainq|wygr|pobed|kazan|menang)"
)
CHOOSER = re.compile(
    r"best|mini_?max|min_?max|nega_?(max|scout)|alpha|(^|_)(ai|ia|ki|bot|cpu|pc)(_|$)|comp(ut(?!e_)|_|$)|optim|mejor|melhor"
    r"|meilleur|(^|_)ordi|maquina|robo|think|smart|agent|mcts|(choose|select|pick|compute)_?(next_)?(move|action)"
)
CHANCE = frozenset({"random", "choice", "randint", "randrange", "shuffle"})
LEVEL = re.compile(r"level|diffic|dific|mode(?!l)|nive|hard|skill|schwier", re.IGNORECASE)
TURN = re.compile(r"turn|current|active|to_?move", re.IGNORECASE)
SIZE = re.compile(r"size|rows|cols|width|height|length", re.IGNORECASE)
LOSER = re.compile(r"(?<!c)los[et]|perd|verl[io]")
GOMOKU = re.compile(
    r"gomoku|gobang|omok|wuziqi|renju|\bcaro\b|(five|5)[\W_]?in[\W_]?(a|row)|五子|五目|오목", re.IGNORECASE
)
GRAVITY = re.compile(r"connect_?(4|four)|drop|gravit|puissance|vier_?gewinnt|open_?row|four_?in", re.IGNORECASE)
_STRONG = re.compile(r"hard|impos|expert|unbeat|perfect|minimax|dif[fií]|schwer", re.IGNORECASE)
FULL_DEPTH = 9


def hinted_roles(parameter: str) -> list[Role]:
    return [role for role, pattern in _PARAMETERS.items() if re.search(pattern, parameter.lower())]


def strongest_values(name: str, known: list[Any], constants: list[Any]) -> list[Any]:
    """What a setting may hold, with those first that are likely to give the strongest play."""
    numbers = sorted({value for value in known if type(value) in (int, float)}, reverse=True)
    if Role.LEFT in hinted_roles(name) and numbers:
        return [max(numbers[0], FULL_DEPTH), Role.LEFT]
    values = [*numbers, *known, *(not value for value in known if type(value) is bool)]
    if LEVEL.search(name):
        words = [word for word in constants if isinstance(word, Member) or (isinstance(word, str) and word.isalnum())]
        values += [*words[::-1][:5], "hard", FULL_DEPTH, 3, 2, 1]
    return sorted(dict.fromkeys(values), key=lambda value: not _STRONG.search(repr(value)))
