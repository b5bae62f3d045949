"""A part of a run, to draw for an article."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.errors import UsageError, suggestion
from harness.report.content.contests import game_order
from harness.report.content.numbers import listing
from harness.results import Results, Row


@dataclass(frozen=True)
class Selection:
    only: Sequence[str] = ()
    """Strategies, the strategies that `--set` varied, or the user's files. Empty for all."""
    games: Sequence[str] = ()
    formats: Sequence[str] = ("png",)

    def check(self, run: Results) -> None:
        """Refuse a name or a game that would draw nothing."""
        names = {name for row in run.results for name in _names(row)}
        for name in self.only:
            if name not in names:
                raise UsageError(f"this run has no strategy called {name!r}.{suggestion(name, names)}")
        played = {row.game for row in replace(self, games=()).of(run).results if row.game and row.cases}
        for game in self.games:
            if game not in played:
                who = listing(self.only) if self.only else "any strategy"
                known = listing(sorted(played, key=game_order), 30) or "none"
                raise UsageError(f"this run has no results for {who} on {game}. It has {known}.")

    def of(self, run: Results) -> Results:
        """A growth fit stays only if all its games do. A `Leaderboard` ranks those that are left."""
        names = {row.strategy for row in run.results if not self.only or not _names(row).isdisjoint(self.only)}

        def has(game: str | None, *strategies: str) -> bool:
            return (not self.games or game in self.games) and (not self.only or names.issuperset(strategies))

        return replace(
            run,
            results=tuple(row for row in run.results if has(row.game, row.strategy)),
            matrix=tuple(point for point in run.matrix if has(point.game, point.search, point.check)),
            growth=tuple(fit for fit in run.growth if all(has(game, fit.strategy) for game in fit.games)),
            controls=tuple(control for control in run.controls if has(control.game)),
            open_cells=tuple(point for point in run.open_cells if has(point.game, point.strategy)),
            size_claims=tuple(claim for claim in run.size_claims if has("chess", claim.strategy)),
        )


def _names(row: Row) -> set[str]:
    return set(filter(None, (row.strategy, row.variant_of, row.source)))
