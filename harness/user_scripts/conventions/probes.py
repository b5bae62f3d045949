"""The few positions on which a reading is tried. They choose a reading; the verdict comes later, from all cases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from random import Random

from harness.games.lines import winning_lines
from harness.games.referee import Referee
from strategies import Game, O, X

CLASSIC = Game(3, 3, 3)
_MOST_LINES = 16
_SHUFFLES = 250


@dataclass(frozen=True)
class Probe:
    moves: tuple[int, ...]
    outcome: int | None
    line: tuple[int, ...] = ()
    """The winning cells."""
    has_empty_line: bool = False

    @property
    def mover(self) -> int:
        return X if len(self.moves) % 2 else O

    @property
    def direction(self) -> int:
        return self.line[1] - self.line[0]


@dataclass(frozen=True)
class Puzzle:
    moves: tuple[int, ...]
    best: frozenset[int]
    quiet: bool
    """Nobody is about to win."""


@cache
def positions(game: Game, rounds: int = 3) -> tuple[Probe, ...]:
    """Wins on every kind of line, a near miss of each, some draws and some openings."""
    chance, lines = Random(0), list(winning_lines(game))
    if len(lines) > _MOST_LINES:
        lines, rounds = [lines[0], lines[-1], *chance.sample(lines, _MOST_LINES - 2)], max(1, rounds // 3)
    games: list[tuple[int, ...]] = []
    for extra in range(rounds):
        for line in lines:
            for player in X, O:
                win = _win(game, line, player, (extra + 1) % 3, chance)
                free = [cell for cell in range(game.cells) if cell not in win]
                games += [win, (*win[:-1], chance.choice(free)) if free else win[:-1]] if win else []
                games += [win[:-2]] * (game.k > 3)  # one short, for code that looks only through the last move
    played = [_random_game(game, chance) for _ in range(20 * rounds if game.cells <= 25 else 0)]
    games += [moves for moves in played if Referee(game, moves).outcome == 0] or _woven_draws(game)
    games += [tuple(chance.sample(range(game.cells), length)) for length in (0, 1, 2, 3, 4) * (rounds // 3 or 1)]
    return tuple(_probe(game, moves) for moves in dict.fromkeys(games))


@cache
def screening(game: Game) -> tuple[Probe, ...]:
    """Enough to see whether a function reacts to wins at all: two games that go on, then wins in every direction."""
    every = positions(game)
    going = sorted((probe for probe in every if probe.outcome is None), key=lambda probe: probe.has_empty_line)[:1]
    wins = {(win.direction, win.outcome): win for win in every if win.outcome and len(win.moves) < game.cells}
    top_row = [probe for probe in every if probe.outcome][:1]  # all that is seen by code that returns inside its loop
    return (*going, _probe(game, (0, game.cells - 1, 1)), *wins.values(), *top_row)


@cache
def triples() -> tuple[Probe, ...]:
    """A 3x3 game for every three cells that X may hold."""
    cells = range(CLASSIC.cells)
    replies = {own: [cell for cell in cells if cell not in own] for own in combinations(cells, 3)}
    return tuple(_probe(CLASSIC, (a, rest[0], b, rest[1], c)) for (a, b, c), rest in replies.items())


def could_be_lines(triples: list[tuple[int, ...]]) -> bool:
    """Do they cross as the lines of 3x3 do: four through the centre, three through a corner, two through an edge?"""
    crossings = Counter(cell for triple in triples for cell in triple)
    meet_once = all(len(set(one) & set(other)) < 2 for one, other in combinations(triples, 2))
    return meet_once and sorted(crossings.values()) == [2, 2, 2, 2, 3, 3, 3, 3, 4]


def _probe(game: Game, moves: tuple[int, ...]) -> Probe:
    referee = Referee(game, moves)
    empty_line = any(not any(referee.board[cell] for cell in line) for line in winning_lines(game))
    return Probe(moves, referee.outcome, referee.winning_cells(), empty_line)


def _win(game: Game, line: tuple[int, ...], player: int, extra: int, chance: Random) -> tuple[int, ...]:
    """A game that the player ends on this line, with some other marks of theirs; empty if none is found."""
    rest = [cell for cell in range(game.cells) if cell not in line]
    for attempt in range(40):
        spare = max(0, extra - attempt // 12)
        replies = len(line) + spare - (player == X)
        if spare + replies <= len(rest):
            others = chance.sample(rest, spare + replies)
            own, theirs = [*others[:spare], *chance.sample(line, len(line))], others[spare:]
            first, second = (own, theirs) if player == X else (theirs, own)
            moves = tuple((second if at % 2 else first)[at // 2] for at in range(len(own) + replies))
            referee = Referee(game)
            if all(referee.play(move) is None for move in moves[:-1]):
                return moves
    return ()


def _random_game(game: Game, chance: Random) -> tuple[int, ...]:
    referee = Referee(game)
    while referee.outcome is None:
        referee.play(chance.choice(referee.moves()))
    return tuple(referee.history)


def _woven_draws(game: Game) -> list[tuple[int, ...]]:
    """Full boards of XXOO, shifted by two from row to row, where random play never comes to a draw."""
    draws = []
    for shift in range(4):
        is_x = [(cell % game.cols + 2 * (cell // game.cols) + shift) % 4 < 2 for cell in range(game.cells)]
        first, second = ([cell for cell in range(game.cells) if is_x[cell] is own] for own in (True, False))
        if len(first) - len(second) in (0, 1) and game.k > 2:
            draws.append(tuple((second if at % 2 else first)[at // 2] for at in range(game.cells)))
    return draws[:1]


def can_be_won(referee: Referee) -> bool:
    """Could either player still win, even with the other's help?"""
    lines = winning_lines(referee.game)
    if len(referee.moves()) > 5:
        return any(not {X, O} <= {referee.board[cell] for cell in line} for line in lines)
    for move in referee.moves():
        winnable = bool(referee.play(move)) or can_be_won(referee)
        referee.undo()
        if winnable:
            return True
    return False


@cache
def puzzles(game: Game, side: int, more: bool = False) -> tuple[Puzzle, ...]:
    """Late positions with a way to go wrong: win rather than block, block, and quiet ones, the smallest first."""
    chance = Random(side + 2 * more)
    wanted = {"race": 12, "block": 12, "win": 4, "quiet": 3} if more else {"race": 4, "block": 4, "win": 2, "quiet": 3}
    found: dict[frozenset[tuple[int, int]], Puzzle] = {}
    for moves in _late_positions(side, chance, more) if game == CLASSIC else _crowded_positions(game, side, chance):
        referee = Referee(game, moves)
        wins, threats = _completions(referee, side), _completions(referee, -side)
        kind = ("race" if threats - wins else "win") if wins else "block" if threats else "quiet"
        key = frozenset(enumerate(referee.board))
        if wanted[kind] and key not in found and (kind == "quiet" or len(moves) > 4):
            values = {move: _value_after(referee, move) * side for move in referee.moves()}
            best = frozenset(move for move, value in values.items() if value == max(values.values()))
            if len(best) < len(values) or (kind == "quiet" and wanted[kind] == 1):
                found[key] = Puzzle(moves, best, kind == "quiet")
                wanted[kind] -= 1
        if not any(wanted.values()):
            break
    return tuple(sorted(found.values(), key=lambda puzzle: (puzzle.quiet, -len(puzzle.moves))))


@cache
def best_moves() -> dict[tuple[int, ...], frozenset[int]]:
    """The moves that keep the value of the game, for each 3x3 board that is still in play."""
    referee = Referee(CLASSIC)
    values: dict[tuple[int, ...], int] = {}
    best: dict[tuple[int, ...], frozenset[int]] = {}

    def solve() -> int:
        if (board := tuple(referee.board)) not in values:
            player, after = referee.player, {}
            for move in referee.moves():
                outcome = referee.play(move)
                after[move] = solve() if outcome is None else outcome
                referee.undo()
            values[board] = (max if player == X else min)(after.values())
            best[board] = frozenset(move for move, value in after.items() if value == values[board])
        return values[board]

    solve()
    return best


def _late_positions(side: int, chance: Random, more: bool) -> Iterator[tuple[int, ...]]:
    for _ in range(2000):
        moves = _random_game(CLASSIC, chance)
        yield from (
            moves[:length] for length in ((6, 4) if side == X else (5, 7) if more else (5,)) if length < len(moves)
        )


def _crowded_positions(game: Game, side: int, chance: Random) -> Iterator[tuple[int, ...]]:
    """Drawn games, shuffled and cut short. With so few free cells, even a deep search of a large board is quick."""
    lines = winning_lines(game)
    for draw in _woven_draws(game):
        moves, length = list(draw), game.cells - 3 - ((game.cells - 3) % 2 != (side == O))
        for _ in range(_SHUFFLES):
            trial = moves.copy()
            for one, other in (chance.sample(range(game.cells), 2) for _ in range(3)):
                trial[one], trial[other] = trial[other], trial[one]
            held = set(trial[0::2]), set(trial[1::2])
            if not any(cells.issuperset(line) for line in lines for cells in held):
                moves = trial
                trial[0::2], trial[1::2] = (chance.sample(own, len(own)) for own in (trial[0::2], trial[1::2]))
                yield tuple(moves[:length])


def _completions(referee: Referee, player: int) -> set[int]:
    game, board = referee.game, referee.board
    lines = [line for line in winning_lines(game) if sum(board[cell] for cell in line) == (game.k - 1) * player]
    return {cell for line in lines for cell in line if not board[cell]}


def _value_after(referee: Referee, move: int) -> int:
    value = referee.play(move)
    if value is None:
        value = (max if referee.player == X else min)([_value_after(referee, reply) for reply in referee.moves()])
    referee.undo()
    return value
