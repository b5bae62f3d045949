"""What to answer to the questions before a game. A program is given what it offers, so it has no excuse to fail."""

import re
from collections.abc import Sequence

from harness.user_scripts.console import text

_GUESSES = "X", "O", "x", "o", "1", "2", "y", "yes", "n", "3", "", "start", "play", "3 3"
_GUESSES_TO_PLAY_AGAIN = "y", "yes", "Y", "Yes", "1", ""
MARKS = "X", "O", "x", "o"
_LINES_OF_A_MENU = 9

_MOVE = re.compile(
    r"\b(move(?!s? first)|turn(?!s? first)|position|row|column|cell|square|spot|place|slot|box|coord\w*|location)\b"
    r"|1\D{1,5}9|0\D{1,5}8"
)
_NAME = re.compile(r"\b(names?|yourself|nickname|username|nombre|nome?|naam|namen|pr[ée]nom|nama|имя)\b")
_SIZE = r"\b(size|dimensions?|how (big|large)|(how many|(number|no\.?) of) (rows|columns)|in a row|to win)\b"
_STOCK_ANSWERS = (
    (_SIZE, "3"),
    (r"(how many|number of) (human )?players", "2", "1"),
    (r"^input command", "start user user", "start user easy", "start easy user"),  # a much-copied course project
    (r"^enter (the )?cells", "_________"),
    (r"(how many|number of) (rounds|games|times|matches)|best of", "1", "3"),
)
_MENU_ITEM = re.compile(
    r"(?:^\W*|\s\s|[\[(]|(?:press|enter|type|or|and|,) ['\"]?)(\d|[a-z](?=[\])]|\. ))(?![\w|])", re.I
)
_KEY_FOR = re.compile(r"\b(\d|[yn](?= for | to ))(?: ?[=:.)-] ?[a-z]| for | to [a-z])", re.I)
_ALTERNATIVES = re.compile(r"\w+(?:(?:/| / |\|)\w+)+|(?<=[(\[])\w+(?:(?:,? or |, ?)\w+)+|\b\w{1,3} or \w{1,3}\b", re.I)
_RANGE = re.compile(r"[(\[]([01]) ?- ?([2-5])[)\]]")
_QUOTED = re.compile(r"""(?<!\w)['"\[(<](\w{1,10})['"\])>]""")
_MARK = re.compile(r"\b[xo]\b", re.I)
_ASKS_FOR_A_MARK = re.compile(r"\b(symbol|mark|marker|letter|sign|token|piece|character|s[ií]mbolo)\b", re.I)
_LEAVES = re.compile(r"\b(quit|exit|help|rules|instructions)\b")
_SHUNNED = re.compile(
    r"\b(train\w*|simulat\w*|load|online|network|[4-9] ?x ?[4-9])\b"
    r"|\b(mis[eè]re|reverse\w*|ultimate|infinite|wild|vanish\w*|disappear\w*|gravity|3d)\b"
)
_PLAYS_ITSELF = re.compile(r"\b(computer|ai|cpu|bot)\W+(vs?|versus)\W+(computer|ai|cpu|bot)\b")
_YES_OR_NO = re.compile(r"(^|[.!,] )(do|would|are|will|shall|should|want|wanna|play)\b(?!.*\bor\b).*\?\W*$", re.I)
_CHOICES = re.compile(r"\b(easy|medium|normal|hard|impossible|computer|ai|cpu|bot|friend|human|first|second)\b", re.I)
_YES = "y", "yes", "s", "sim", "si", "j", "ja", "oui", "да"
_NO = "n", "no", "não", "nao", "nein", "non", "nee", "нет"
_AGAIN = re.compile(
    r"(play|try|go).*again|^\W*again|restart|(?<!a )(?<!the )replay|rematch|new game"
    r"|(another|one more) (game|round|match|one)|continue\W|keep playing|novamente|de novo|de nuevo"
    r"|otra (vez|partida)|volver a jugar|rejouer|nochmal|noch ein|ещ[её]",
    re.I,
)
_MORE = re.compile(r"y/n|menu|reset|quit|exit|^\W*\d[.)] ?[a-z]", re.I | re.M)
_TWO_PLAYERS = re.compile(r"(two|2|multi).?player|friend|pvp|(human|player)\W+(vs?|versus)\W+(human|player)")


def may_ask_for_a_move(screen: str) -> bool:
    question = text.prompt(screen).lower()
    return bool(_MOVE.search(question)) and not re.search(r"first|size|how many|number of|y/n|yes", question)


def shows_a_board(screen: str) -> bool:
    return sum(line.count("|") >= 2 for line in screen.split("\n")) >= 3


def another_game(screen: str) -> tuple[str | None, str | None]:
    """The answers that the screen offers to accept and to decline that, if it asks."""
    lines = _menu(screen)
    asking = [index for index, line in enumerate(lines) if _AGAIN.search(line)]
    if not asking:
        return None, None
    options = {answer: line for each in lines[asking[-1] :] for answer, line in _options(each).items()}
    if "?" in lines[-1] and all(each.lower() in (*_NO, "q", "quit", "exit") for each in options):
        return None, next(iter(options), "no")
    yes = (each for each in options if each.lower() in _YES)
    no = (each for each, line in options.items() if each.lower() in _NO or re.search(r"\b(no|quit|exit)\b", line))
    return next(yes, None), next(no, None)


def may_start_another_game(screen: str) -> list[str]:
    """For the question after a game, where no answer plainly does. Guesses come last, unless it names two answers."""
    question = next(reversed(_menu(screen)), "")
    if re.search(r"undo|take back", question, re.I):
        return []
    named = [*offered(screen, ()), *re.findall(r"\b(?:press|type|enter) (\w)\b", question, re.I)]
    return list(dict.fromkeys([*named, *_GUESSES_TO_PLAY_AGAIN * (len(_options(question)) < 2 or "0" in named)]))


def offers_more(screen: str) -> bool:
    return bool(_AGAIN.search(screen) or _MORE.search(screen))


def offered(screen: str, given: Sequence[str]) -> list[str]:
    """The answers that the screen names or plainly wants, those for a game of two players first."""
    options = _answers(screen, given)
    avoided = _LEAVES, _SHUNNED, _PLAYS_ITSELF
    wanted = [answer for answer, line in options.items() if not any(each.search(line) for each in avoided)]
    return _unused(sorted(wanted, key=lambda answer: not _TWO_PLAYERS.search(options[answer])), given)


def for_self_play(screen: str) -> list[str]:
    return [answer for answer, line in _answers(screen, ()).items() if _PLAYS_ITSELF.search(line)]


def shunned(screen: str) -> list[str]:
    if re.search(_SIZE, text.prompt(screen).lower()):
        return ["4"]
    return [answer for answer, line in _answers(screen, ()).items() if _SHUNNED.search(line)]


def implied(screen: str) -> list[Sequence[str]]:
    """Sets of answers that a question such as "Easy or hard?" or "Go first?" may want, though it does not say so."""
    if len(words := list(dict.fromkeys(_CHOICES.findall(text.prompt(screen))))) > 1:
        return [words]
    return [("y", "n"), ("yes", "no"), ("y", "yes", "no")] if _YES_OR_NO.search(text.prompt(screen)) else []


def guesses(given: Sequence[str]) -> list[str]:
    """A name comes first, since a player who is called X may have the mark O."""
    return _unused([*_unused(text.NAMES, given)[:1], *_GUESSES], given)


def _answers(screen: str, given: Sequence[str]) -> dict[str, str]:
    """Each with the line that is all about it, if there is one."""
    lines = _menu(screen)
    question = lines[-1] if lines else ""
    if _NAME.search(question.lower()) and not _ALTERNATIVES.search(question):
        return dict.fromkeys([name for name in (*text.NAMES, "Cy") if name not in given][:1], "")
    for pattern, *answers in _STOCK_ANSWERS:
        if re.search(pattern, question.lower()):
            return dict.fromkeys(answers, "")
    options = _options(question)
    if not options and _ASKS_FOR_A_MARK.search(question):  # numbered rules above it are no menu
        items = {answer: line for each in lines if _MARK.search(each) for answer, line in _options(each).items()}
        options = {answer: line for answer, line in items.items() if len(line.split()) <= 4} or dict.fromkeys("XO", "")
    elif not options or _MENU_ITEM.match(question) or all(map(str.isdigit, options)):
        for line in lines:
            options = _options(line) | options if line == question else options | _options(line)
    if options and all(answer.lower() in ("y", "yes") for answer in options):  # anything else means no
        options = {"n": "", next(iter(options)): question.lower()}
    return options


def _menu(screen: str) -> list[str]:
    """The last lines that have words, or a bare choice such as `X/O` or `3x3`."""
    lines = [line.strip() for line in screen.split("\n") if text.wording(line) or re.search(r"\w/\w|\dx\d", line)]
    return lines[-_LINES_OF_A_MENU:]


def _options(line: str) -> dict[str, str]:
    """The answers in a line, each with the line if that is all about the one answer."""
    bare = re.sub(r"(?i)\bplayer ?\d\b|\(s\)", "player", line)
    answers = [answer for found in _ALTERNATIVES.findall(bare) for answer in re.findall(r"\w+", found)]
    answers += _MENU_ITEM.findall(bare) + _KEY_FOR.findall(bare) + _QUOTED.findall(bare)
    answers += [str(number) for low, high in _RANGE.findall(bare) for number in range(int(low), int(high) + 1)]
    if not answers and len({mark.upper() for mark in _MARK.findall(bare)}) == 2:
        answers = _MARK.findall(bare)
    answers = [answer for answer in dict.fromkeys(answers) if answer.lower() != "or"]
    return dict.fromkeys(answers, line.lower() if len(answers) == 1 else "")


def _unused(answers: Sequence[str], given: Sequence[str]) -> list[str]:
    """Two players must not share a mark or a name."""
    taken = {answer.lower() for answer in given if answer in (*MARKS, *text.NAMES)}
    return [answer for answer in answers if answer.lower() not in taken]
