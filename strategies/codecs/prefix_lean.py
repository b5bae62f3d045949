from strategies.codecs import prefix


class PrefixLean(prefix.Prefix):
    """The prefix code without its nine bits of counters, so the half-move clock is not kept."""

    keeps = ("board", "side", "castling", "en-passant")
    _counter_bits = 0
