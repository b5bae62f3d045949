"""Ranking codecs by size, and setting the claims for the prefix scheme beside what was measured."""

from collections.abc import Iterator, Sequence

from harness.results import Row, SizeClaim

_EVERY_POSITION, _REAL_GAMES = "every legal position", "positions of real games"
_CLAIMS = (("prefix", _EVERY_POSITION, 23), ("prefix", _REAL_GAMES, 22), ("prefix-lean", _REAL_GAMES, 21))
"""In bytes, from the forum post of 1999 that proposed the scheme."""


def size_claims(rows: Sequence[Row]) -> Iterator[SizeClaim]:
    sizes = {row.strategy: row.encoding for row in rows if row.source is None and row.encoding}
    for strategy, scope, claimed_bytes in _CLAIMS:
        if not (size := sizes.get(strategy)):
            continue
        if scope == _EVERY_POSITION:
            bits, position = size.extreme_bits, size.extreme_position
            measured_on = "legal positions with up to twelve promotions"
        else:
            bits, position = size.worst_bits, size.worst_position
            measured_on = f"{size.positions:,} position{'s' * (size.positions != 1)} {size.origin}"
        holds = bits <= 8 * claimed_bytes
        yield SizeClaim(
            strategy=strategy,
            scope=scope,
            claimed_bits=8 * claimed_bytes,
            measured_bits=bits,
            measured_on=measured_on,
            holds=holds,
            position=None if holds else position,
        )
