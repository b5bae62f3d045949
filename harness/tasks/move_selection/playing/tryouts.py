"""Finding out whether a player can take part: from both sides, and in time."""

from dataclasses import dataclass, replace
from typing import Any

from harness.games.notation import MARKS
from harness.games.random_games import Moves
from harness.games.referee import Referee
from harness.loading.contestant import Contestant
from harness.loading.engine import is_engine
from harness.tasks.move_selection.playing.player import Conditions, Forfeit, Player, TimeSpent
from harness.terms import Task, Verdict
from harness.tournament_results import LeftOut
from harness.user_scripts.conventions.boards import Grid
from harness.user_scripts.conventions.calls import BySide, Instance
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.reading import Chooser
from harness.workers import inputs

OPENINGS_TRIED = 10
_MOVES_AGAINST_ITSELF = 8
_MOST_CELLS_TO_TRY_A_FULL_SEARCH = 64
"""On a larger board, trying a search to the end of the game would only wait out its limit."""
_TELL_THE_SIDE = Role.IS_FIRST, Role.IS_SECOND, Role.PLAYER_1, Role.FIRST_CELLS, Role.SECOND_CELLS


@dataclass(frozen=True)
class Tryout:
    """Roughly the seconds that a player needs to start a game and to move, or why it is left out."""

    begin: float = 0.0
    move: float = 0.0
    left_out: LeftOut | None = None
    files: tuple[tuple[str, str], ...] = ()
    """Those that a user's player was seen to use, with their stamps."""

    def cost(self, moves: int) -> float:
        """Roughly its seconds in a pair of games, in which it makes so many moves."""
        return TimeSpent(moves * self.move, moves, besides=2 * self.begin).cost


@dataclass(frozen=True)
class TryoutJob:
    contestant: Contestant
    conditions: Conditions
    openings: tuple[Moves, ...]
    is_invited: bool
    """The user asked for it. It then plays however slow it is, and forfeits."""

    def run(self) -> Tryout:
        contestant = self.contestant
        with inputs.recording() as files, Player(contestant, self.conditions) as player:
            try:
                if reason := self._why_not():
                    raise Forfeit(contestant.refusal or Verdict.UNSUPPORTED, reason)
                tryout = self._try(player)
            except Forfeit as forfeit:
                tryout = Tryout(left_out=LeftOut(contestant.name, forfeit.verdict, str(forfeit), contestant.source))
        return replace(tryout, files=tuple(sorted(files.items())))

    def _why_not(self) -> str | None:
        """What is known without running it."""
        contestant, game, recipe = self.contestant, self.conditions.game, self.contestant.code.recipe
        if contestant.refusal:
            return contestant.message
        if contestant.task is not Task.MOVE_SELECTION:
            return f"It chooses no moves: its task is {contestant.task}."
        if game in contestant.games:
            sides = recipe.queries if isinstance(recipe, Chooser) else contestant.sides
            return None if len(sides) == 2 else self._one_side_only()
        if is_engine(contestant.code):
            return f"It does not play {game}: an engine plays only k = 5."
        if contestant.code.is_built_in or recipe:
            return f"It does not play {game}."
        return f"It does not play {game}, by its `supports` method."

    def _try(self, player: Player) -> Tryout:
        """Raises Forfeit if it is to be left out. Any other fault is left for its games to show."""
        sides, begin = self.contestant.sides, 0.0
        is_too_large = self.conditions.game.cells > _MOST_CELLS_TO_TRY_A_FULL_SEARCH
        if self.contestant.searches_to_the_end and is_too_large and not self.is_invited:
            raise Forfeit(Verdict.TIMEOUT, "It searches to the end of the game, so here it plays only if you name it.")
        player.start()
        for opening in self.openings:
            try:
                begin = player.begin(opening)
            except Forfeit as forfeit:
                if forfeit.verdict is Verdict.TIMEOUT:  # each of its games would take the whole --timeout
                    raise
                break
            referee = Referee(self.conditions.game, opening)
            try:
                # A script that is written for one side must show that it can play the other.
                for _ in range(1 if len(sides) == 2 else _MOVES_AGAINST_ITSELF):
                    if referee.play(player.choose(referee)) is not None:
                        break
            except Forfeit as forfeit:
                if forfeit.verdict is Verdict.TIMEOUT:
                    if self.is_invited:
                        return Tryout(begin, self.conditions.limit)
                    raise Forfeit(Verdict.TIMEOUT, f"It cannot move within {self.conditions.late}.") from None
                if referee.player not in sides:
                    raise Forfeit(Verdict.UNSUPPORTED, self._one_side_only()) from None
                break
        return Tryout(begin, player.spent.per_move)

    def _one_side_only(self) -> str:
        return f"It plays only {MARKS[self.contestant.sides[0]]}, and a fair rating needs games from both sides."


def with_other_side(contestant: Contestant) -> Contestant:
    """Most scripts are written to play O. Shown the board with its marks swapped, such a script can play X too.

    Any other contestant is unchanged, and `sides` stays as it was written.
    """
    recipe = contestant.code.recipe
    if not isinstance(recipe, Chooser) or len(recipe.queries) != 1:
        return contestant
    ((side, query),) = recipe.queries
    call = query.call
    if not isinstance(call.form, Grid) or any(_tells_the_side(value) for _, value in call.inputs):
        return contestant
    swapped = replace(query, call=replace(call, marks=(call.marks[1], call.marks[0])))
    note = f"It is written for {MARKS[side]}, and plays {MARKS[-side]} with the marks swapped."
    return replace(
        contestant,
        code=replace(contestant.code, recipe=replace(recipe, queries=((side, query), (-side, swapped)))),
        description=f"{contestant.description} {note}".strip(),
    )


def _tells_the_side(value: Any) -> bool:
    if isinstance(value, Instance):
        return any(map(_tells_the_side, value.arguments))
    return isinstance(value, BySide) or any(value is role for role in _TELL_THE_SIDE)
