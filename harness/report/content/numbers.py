"""Numbers and lists as a reader wants them."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TypeVar

from harness.results import Interval, Stage, Timing

T = TypeVar("T")
_UNITS = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))


def significant(value: float, digits: int = 3) -> str:
    """Without an exponent. Whole digits are never rounded away below a thousand."""
    if value <= 0 or not math.isfinite(value):
        return f"{value:g}"
    rounded = float(f"{value:.{max(digits, 3) if value >= 100 else digits}g}")
    return f"{rounded:,.{max(0, digits - 1 - math.floor(math.log10(rounded)))}f}"


def _unit(seconds: float) -> tuple[float, str]:
    return next((unit for unit in _UNITS if seconds >= 0.9995 * unit[0]), _UNITS[-1])


def duration(seconds: float, digits: int = 3) -> str:
    size, name = _unit(seconds)
    return f"{significant(seconds / size, digits)} {name}"


def round_duration(seconds: float) -> str:
    """For a setting or a tick, where trailing zeros would claim a measurement."""
    size, name = _unit(seconds)
    return f"{float(f'{seconds / size:.3g}'):,g} {name}"


def time_or_cap(timing: Timing | Stage) -> str:
    """The median, or the cap that it passed; empty if it was not timed."""
    if timing.seconds:
        return duration(timing.seconds.median)
    return f"> {round_duration(timing.slower_than)}" if timing.slower_than else ""


def duration_range(seconds: Interval) -> str:
    size, name = _unit(seconds.median)
    return f"{significant(seconds.low / size)}–{significant(seconds.high / size)} {name}"


def times(ratio: float) -> str:
    return f"{significant(ratio)}×"


def times_range(ratio: Interval) -> str:
    return f"{significant(ratio.low)}–{times(ratio.high)}"


def exponent(value: float) -> str:
    return f"{value:z.2f}"


def exponent_range(interval: Interval) -> str:
    return f"{exponent(interval.low)} to {exponent(interval.high)}"


def share(part: float, whole: float = 1) -> str:
    """A percentage that is 0% or 100% only when that is exact."""
    if part in (0, whole):
        return "100%" if part else "0%"
    percent = 100 * part / whole
    return "<0.1%" if percent < 0.1 else ">99.9%" if percent > 99.9 else f"{percent:.1f}%"


def percent(share: float) -> str:
    """For a tick."""
    return f"{100 * share:.6g}%"


def share_range(interval: Interval) -> str:
    """Rounded outwards."""
    low, high = math.floor(round(1000 * interval.low, 6)) / 10, math.ceil(round(1000 * interval.high, 6)) / 10
    return f"{low:g}–{high:g}%"


def megabytes(size: float | None) -> str:
    if size is None:
        return ""
    return f"{significant(size, 2)} MB" if size >= 2 else "< 2 MB"  # less is within the noise of a process


def plain_number(value: float) -> str:
    return f"{value:z,.10g}"


def whole(number: int | None) -> str:
    """Empty for none."""
    return f"{number:,}" if number else ""


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Iterable[str], most: int = 5) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    items = list(names)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def joined(*notes: object) -> str:
    return ", ".join(str(note) for note in notes if note)


def first_and_last(items: list[T]) -> list[T]:
    return items[:1] + items[1:][-1:]


def shorten(text: str, width: int) -> str:
    """Cut out the middle, since paths differ at both ends."""
    if len(text) <= width:
        return text
    head = (width - 1) // 2
    return f"{text[:head]}…{text[head + 1 - width :]}"


def moment(started: str) -> str:
    try:
        when = datetime.fromisoformat(started)
    except ValueError:
        return started
    return f"{when.astimezone(UTC) if when.tzinfo else when:%Y-%m-%d %H:%M} UTC"


def elo(value: float) -> str:
    """A gap, or a rating around a mean of 0, with its sign."""
    return f"{value:+z,.0f}".replace("-", "−").replace("+0", "0")


def elo_range(interval: Interval) -> str:
    return f"{elo(interval.low)} to {elo(interval.high)}"


def rating(value: float) -> str:
    """On the ladder's scale, where a sign would suggest a gap."""
    return elo(value).removeprefix("+")


def rating_range(interval: Interval) -> str:
    return f"{rating(interval.low)} to {rating(interval.high)}"


def tally(wins: int, draws: int, losses: int) -> str:
    return f"{wins:,}–{draws:,}–{losses:,}"
