"""Which row of a new run continues which row of a baseline."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from harness.results import Row

Pair = tuple[Row | None, Row | None]
"""The old row and the new one. Either may be missing."""


def _bare(path: str) -> str:
    """Without the folders, which change with the place that the command is run from."""
    return re.split(r"[/\\]", path)[-1]


# In order of trust. A user may edit a strategy, move its file or rename it, and it is still the same strategy.
_IDENTITIES: tuple[Callable[[Row], Hashable], ...] = (
    lambda row: (row.strategy, row.source),
    lambda row: row.source and row.strategy,
    lambda row: row.source and _bare(row.strategy),
    lambda row: row.source,
    lambda row: row.source and row.digest,
)


def match(old: Sequence[Row], new: Sequence[Row]) -> list[Pair]:
    """Pair rows of one strategy, task and game. A row that could continue several continues none."""
    olds, news = _by_strategy(old), _by_strategy(new)
    pairs: list[Pair] = []
    for identity in _IDENTITIES:
        old_index, new_index = _unique(olds, identity), _unique(news, identity)
        for key in (key for key in new_index if key in old_index):
            before = {row.game: row for row in olds.pop(old_index[key])}
            pairs += [(before.pop(row.game, None), row) for row in news.pop(new_index[key])]
            pairs += [(row, None) for row in before.values()]
    # A file that no longer loads has one row, with no task, in place of all that it had.
    unloaded = {rows[0].source: rows[0] for rows in news.values() if rows[0].task is None and rows[0].source}
    bare = {_bare(source): row for source, row in unloaded.items()}
    files = {row.source for row in new}
    for rows in olds.values():
        source = rows[0].source or ""
        moved = bare.get(_bare(source)) if source not in files else None
        pairs += [(row, unloaded.get(source, moved)) for row in rows]
    continued = {id(after) for _, after in pairs}
    return pairs + [(None, row) for rows in news.values() for row in rows if id(row) not in continued]


def _by_strategy(rows: Iterable[Row]) -> dict[Hashable, list[Row]]:
    grouped: dict[Hashable, list[Row]] = defaultdict(list)
    for row in rows:
        grouped[row.strategy, row.source, row.task].append(row)
    return grouped


def _unique(strategies: dict[Hashable, list[Row]], identity: Callable[[Row], Hashable]) -> dict[Hashable, Hashable]:
    """The key of each strategy, under its identity, unless another at that task has the same."""
    found: dict[Hashable, list[Hashable]] = defaultdict(list)
    for key, (row, *_) in strategies.items():
        if mark := identity(row):
            found[mark, row.task].append(key)
    return {mark: keys[0] for mark, keys in found.items() if len(keys) == 1}
