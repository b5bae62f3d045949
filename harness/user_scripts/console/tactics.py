"""Ways to play against the computer. Each gives the cells to choose from, and leads to other endings."""

from harness.user_scripts.console.games import Moves, free, winning_cells


def _threats(moves: Moves) -> list[int]:
    """The cells with which the player who has just moved would win."""
    return winning_cells((*moves, -1))


def _greedy(moves: Moves) -> list[int]:
    """Wins, whatever the computer threatens, and otherwise loses."""
    return winning_cells(moves) or free(moves)


def _forking(moves: Moves) -> list[int]:
    """Beats a computer that only blocks."""
    forks = (cell for cell in free(moves) if len(_threats((*moves, cell))) > 1)
    return winning_cells(moves) or _threats(moves) or list(forks) or free(moves)


def _stalling(moves: Moves) -> list[int]:
    """Reaches draws, and wins on the ninth move."""
    wins = winning_cells(moves)
    return _threats(moves) or [cell for cell in free(moves) if cell not in wins] or wins


ALL = free, _greedy, _forking, _stalling, _stalling
