"""Positions that are hard to get right, and a plain search to hold the compiled one against."""

import random
from functools import cache

from strategies import O, X


def mask(cells):
    return sum(1 << cell for cell in cells)


def cells_of(board, mark):
    return [cell for cell, each in enumerate(board) if each == mark]


def mover_of(board):
    return O if sum(board) else X


def parse(text):
    return [{"X": X, "O": O, ".": 0}[mark] for mark in text if mark != "/"]


def set_up(selector_class, game, board):
    """A selector that has been played to this unfinished board."""
    selector, left, player = selector_class(game), {X: cells_of(board, X), O: cells_of(board, O)}, X
    while left[player]:
        selector.play(left[player].pop(), player)
        player = -player
    return selector


def quiet_board(game, open_cells, rng):
    """An unfinished board with few threats and many live lines, where random play would give a win in one."""
    while True:
        board, player = [0] * game.cells, X
        centre = divmod(rng.randrange(game.cells), game.cols)
        spread = rng.choice([1, 3, 30])

        def nearness(cell, centre=centre, spread=spread):
            row, col = divmod(cell, game.cols)
            return rng.random() * spread - abs(row - centre[0]) - abs(col - centre[1])

        for _ in range(game.cells - open_cells):
            # Filling from afar leaves the open cells together, so that they share lines.
            cells = sorted(cells_of(board, 0), key=nearness)
            limit = game.k - 1 if rng.random() < 0.95 else game.k
            cell = next((cell for cell in cells if _longest(game, board, cell, player) < limit), None)
            if cell is None:
                cell = next((cell for cell in cells if _longest(game, board, cell, player) < game.k), None)
            if cell is None:
                break
            board[cell], player = player, -player
        else:
            return board


def quiet_boards(game, open_cells, count):
    rng = random.Random(f"{game} {open_cells}")
    return [quiet_board(game, rng.choice([open_cells, open_cells - 1]), rng) for _ in range(count)]


def _longest(game, board, cell, player):
    """The most marks that the player would have in a live line through the cell, after playing there."""
    lines = ([board[each] for each in game.lines[index]] for index in game.lines_through[cell])
    return max((line.count(player) + 1 for line in lines if -player not in line), default=0)


def plainly_forces_line(game, attacker, defender, attacker_moves):
    """The search's plain twin: every move, with no rule but the game's. The marks are masks, in any numbers."""
    lines = [mask(line) for line in game.lines]
    taken = attacker | defender
    bits = [1 << cell for cell in range(game.cells) if not taken >> cell & 1]
    attacking = [line for line in lines if not line & defender]
    defending = [line for line in lines if not line & attacker]

    @cache
    def forces(attacker, defender, attacker_moves):
        if any(line & attacker == line for line in attacking):
            return True
        moves = [bit for bit in bits if not bit & (attacker | defender)]
        if not moves or any(line & defender == line for line in defending):
            return False
        if attacker_moves:
            return any(forces(attacker | move, defender, False) for move in moves)
        return all(forces(attacker, defender | move, True) for move in moves)

    return forces(attacker, defender, attacker_moves)
