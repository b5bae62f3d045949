"""Chess positions for the codecs. Every one is reached by legal moves from the start, so none is unfair to ask."""

from collections.abc import Callable, Iterator
from itertools import islice, product
from random import Random

from harness.games.chess.rules import EMPTY, ChessBoard, Move

MAX_CLOCK = 100
"""Games stop where either player could claim a draw by the fifty-move rule."""

MoveWeight = Callable[[ChessBoard, Move], float]
"""How much a player likes a move, as a weight; 0 for never."""

_GAME_PLIES = 100
_FILES = "abcdefgh"


def played_positions(count: int, seed: int) -> list[str]:
    """Different positions from games of random moves that favour capturing and castling, as people do."""
    rng = Random(f"chess play {seed}")
    found: dict[str, None] = {}
    while len(found) < count:
        found |= dict.fromkeys(board.fen() for board in islice(_play(ChessBoard(), _ordinary, rng), _GAME_PLIES))
    return list(found)[:count]


def covering_positions() -> list[str]:
    """Every castling state, en passant on every file, every clock, bare kings, and promotions to the worst case.

    It is the same set under any seed, and the plainest positions come first.
    """
    rng = Random("chess cover")
    boards = [ChessBoard(), *_en_passant(), *_castling(rng), *_clocks(rng), *_endgames(rng), *_promotions(rng)]
    return list(dict.fromkeys(board.fen() for board in boards))


def _en_passant() -> Iterator[ChessBoard]:
    """A double step by each side on each file: with no capturer, and with one on either hand."""
    for index, file in enumerate(_FILES):
        yield from _script(f"{file}2{file}4")
        yield from _script(f"g1f3 {file}7{file}5")
        for beside in (_FILES[other] for other in (index - 1, index + 1) if 0 <= other < 8):
            wait = "g8f6" if file in "abcd" else "b8c6"
            yield from _script(f"{beside}2{beside}4 {wait} {beside}4{beside}5 {file}7{file}5")
            out, back = ("g1f3", "f3g1") if file in "abcd" else ("b1c3", "c3b1")
            yield from _script(f"{out} {beside}7{beside}5 {back} {beside}5{beside}4 {file}2{file}4")


def _castling(rng: Random) -> Iterator[ChessBoard]:
    """Each set of rights with either side to move, then with the kings that have no right wandering off."""
    for kept in product([True, False], repeat=4):
        king, queen, black_king, black_queen = kept
        white = ("f3g5 g5f3" if king else "h1g1 g1h1") + (" c3b5 b5c3" if queen else " a1b1 b1a1")
        black = ("f6g4 g4f6" if black_king else "h8g8 g8h8") + (" c6b4 b4c6" if black_queen else " a8b8 b8a8")
        shuffles = " ".join(map(" ".join, zip(white.split(), black.split(), strict=True)))
        *_, board = _script(f"g1f3 g8f6 b1c3 b8c6 {shuffles} e2e3 e7e6")
        yield board
        yield from islice(_play(board, _keeping_rights, rng), 30)


def _clocks(rng: Random) -> Iterator[ChessBoard]:
    *_, board = _script("e2e4 e7e5")
    yield from _until(lambda end: end.clock == MAX_CLOCK, board, _reversible, rng)


def _endgames(rng: Random) -> Iterator[ChessBoard]:
    """Games down to bare kings, one of them slow enough that its move number outgrows a byte."""
    yield from _until(lambda end: end.squares.count(EMPTY) == 62, ChessBoard(), _ordinary, rng)
    slow = _until(lambda end: end.number > 256, ChessBoard(), _avoiding_progress, rng)
    yield from slow[::-10]


def _promotions(rng: Random) -> Iterator[ChessBoard]:
    """Four captures of pawn by pawn let the other twelve promote, and no game puts more pieces on the board."""
    for captures, pieces in [("wwbb", "nbrq"), ("wwww", "q"), ("bbbb", "n"), ("wwww", "r"), ("bbbb", "b")]:
        *_, board = _script(" ".join(_pawn_takes_pawn(captures)))
        game = _until(_is_worst_case if pieces == "nbrq" else _is_pawnless, board, _promoting(pieces), rng)
        yield from (board for board in game if board.clock == 0 or board is game[-1])


def _pawn_takes_pawn(captures: str) -> Iterator[str]:
    """One capture on each pair of files, by the side given. The other side's spare move is a step of its pawn."""
    for side, left, right in zip(captures, _FILES[::2], _FILES[1::2], strict=True):
        if side == "w":
            yield f"{left}2{left}4 {right}7{right}5 {left}4{right}5 {left}7{left}6"
        else:
            yield f"{left}2{left}4 {right}7{right}5 {right}2{right}3 {right}5{left}4"


def _is_pawnless(board: ChessBoard) -> bool:
    return "p" not in board.squares.lower()


def _is_worst_case(board: ChessBoard) -> bool:
    """No pawn is left, and no piece stands on the outer ranks, where a code can know that it is no pawn."""
    return _is_pawnless(board) and not (board.squares[:8] + board.squares[56:]).strip(EMPTY + "Kk")


def _ordinary(board: ChessBoard, move: Move) -> float:
    return 50 if board.is_castling(move) else 4 if board.is_capture(move) else 1


def _keeping_rights(board: ChessBoard, move: Move) -> float:
    piece = board.squares[move.origin]
    if piece in "Kk":
        return 0 if any(right.isupper() == piece.isupper() for right in board.castling) else 30
    return 0 if piece in "Rr" or board.is_capture(move) else 1


def _reversible(board: ChessBoard, move: Move) -> float:
    return 0 if board.squares[move.origin] in "Pp" or board.is_capture(move) else 1


def _avoiding_progress(board: ChessBoard, move: Move) -> float:
    return 1 if bool(_reversible(board, move)) == (board.clock < 30) else 1e-6


def _promoting(pieces: str) -> MoveWeight:
    def weigh(board: ChessBoard, move: Move) -> float:
        if board.is_capture(move) or move.promotion not in pieces:
            return 0
        if board.squares[move.origin] in "Pp":
            return 1000
        if "P" in board.squares[move.origin + 8 :][:1] or "p" in board.squares[: move.origin][-8:-7]:
            return 500  # it stands in a pawn's way
        leaves, enters = move.origin // 8 in (0, 7), move.target // 8 in (0, 7)
        return 0.01 if enters else 100 if leaves else 1

    return weigh


def _script(moves: str) -> Iterator[ChessBoard]:
    board = ChessBoard()
    for move in map(Move.parse, moves.split()):
        following = board.after(move) if move in board.candidates() else None
        if following is None:
            raise AssertionError(f"{move} is not legal in {board.fen()}")
        yield (board := following)


def _until(done: Callable[[ChessBoard], bool], start: ChessBoard, weigh: MoveWeight, rng: Random) -> list[ChessBoard]:
    """A game that reaches a goal. One that ends too soon is taken back by a few moves, and played on."""
    game = [start]
    while True:
        for board in _play(game[-1], weigh, rng):
            game.append(board)
            if done(board):
                return game
        del game[max(1, len(game) - rng.randint(2, 10 + game[-1].clock * 2)) :]


def _play(board: ChessBoard, weigh: MoveWeight, rng: Random) -> Iterator[ChessBoard]:
    """The positions of a game, until the clock runs out or the mover has no legal move of any weight."""
    while board.clock < MAX_CLOCK:
        weights = ((weigh(board, move), move) for move in board.candidates())
        # Sorting by exponential variates is a weighted shuffle, so its first legal move is a weighted draw.
        order = sorted((rng.expovariate(weight), move) for weight, move in weights if weight)
        following = next(filter(None, (board.after(move) for _, move in order)), None)
        if following is None:
            return
        yield (board := following)
