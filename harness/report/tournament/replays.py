"""The games that the page has room for, to be stepped through."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest

from harness.games.family import family_of
from harness.games.referee import Referee
from harness.report.content import numbers
from harness.report.content.explanation import Scene
from harness.tournament_results import Pairing, PlayedGame, TournamentResults
from strategies import Game

_MOST_GAMES, _MOST_MOVES = 120, 6000


def replays(results: TournamentResults) -> list[tuple[Pairing, list[tuple[str, Scene]]]]:
    """Each pairing in turn gets one more, until the page is full. A game that was repeated is shown once."""
    by_pairing: defaultdict[frozenset[str], dict[PlayedGame, None]] = defaultdict(dict)
    for played in results.games:
        by_pairing[frozenset((played.x, played.o))][played] = None
    queues = [
        [(each, played) for played in _varied([*by_pairing[frozenset((each.strategy, each.opponent))]])]
        for each in results.pairings
    ]
    game, moves = Game.parse(results.game), 0
    shown: dict[Pairing, list[tuple[str, Scene]]] = {each: [] for each in results.pairings}
    for count, (pairing, played) in enumerate(filter(None, chain.from_iterable(zip_longest(*queues)))):
        if count >= _MOST_GAMES or moves > _MOST_MOVES:
            break
        shown[pairing].append(_titled_scene(game, played))
        moves += len(played.moves)
    return [(pairing, scenes) for pairing, scenes in shown.items() if scenes]


def _varied(games: Sequence[PlayedGame]) -> list[PlayedGame]:
    """The first game of each kind comes first, so that a rare upset or forfeit is among those shown."""
    firsts = {(played.loser, played.forfeit is None): played for played in reversed(games)}.values()
    return sorted(games, key=lambda played: played not in firsts)[:_MOST_GAMES]


def _titled_scene(game: Game, played: PlayedGame) -> tuple[str, Scene]:
    family = family_of(game)
    ending = {1: "won", 0: "drew", -1: "lost"}[played.result] + ("" if played.forfeit is None else " by forfeit")
    facts = [
        ("X", played.x),
        ("O", played.o),
        ("opening", family.move_separator.join(family.format_history(played.moves[: played.opening])) or "none"),
    ]
    title = f"{played.x} as X {ending} after {numbers.count(len(played.moves), 'move')}"
    lead = "" if played.forfeit is None else f"{played.loser} forfeited. {played.forfeit}"
    return title, Scene(lead, game, played.moves, tuple(facts), line=Referee(game, played.moves).winning_cells())
