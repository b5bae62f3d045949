"""An axis: its range, its ticks, and where a value falls on it."""

import math
from collections.abc import Iterable

from harness.report.charts.chart import Axis

_LEAST_DECADES = 0.71
"""A log axis spans a factor of 5 at least, so that it has two ticks and a small gap does not look large."""


class Scale:
    """From the pixel `start`, where the least value is, to the pixel `end`."""

    def __init__(self, axis: Axis, values: Iterable[float], start: float, end: float) -> None:
        self.axis, self.start, self.end = axis, start, end
        known = [self._linear(value) for value in (*values, *axis.ticks) if value > 0 or not axis.log] or [0.0]
        low, high = min(known), max(known)
        margin = 0.05 * (high - low)
        if axis.log and not axis.ticks:
            margin = max(margin, (_LEAST_DECADES - (high - low)) / 2)
        margin = margin or 0.05 * abs(high) or 0.3
        self._low, self._high = low - margin, high + margin
        if axis.ceiling is not None:
            self._high = min(self._high, self._linear(axis.ceiling))

    def _linear(self, value: float) -> float:
        if self.axis.ceiling is not None:
            return -math.sqrt(max(0, self.axis.ceiling - value))
        return math.log10(value) if self.axis.log else value

    def at(self, value: float) -> float:
        if self.axis.log and value <= 0:
            return self.start
        return self.start + (self._linear(value) - self._low) / (self._high - self._low) * (self.end - self.start)

    def ticks(self, spacing: float) -> dict[float, str]:
        """Round values that lie about `spacing` pixels apart, or further."""
        if self.axis.ticks:
            return dict(sorted(self.axis.ticks.items()))
        least = (self._high - self._low) * spacing / abs(self.end - self.start)
        if self.axis.ceiling is not None:
            values = [self.axis.ceiling * share for share in (0, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 1)]
        elif self.axis.log:
            steps = (1, 2, 5) if least < 0.3 else (1, 3) if least < 0.48 else (1,)
            powers = range(math.floor(self._low), math.ceil(self._high) + 1)
            values = [step * 10.0**power for power in powers if power % math.ceil(least) == 0 for step in steps]
        else:
            unit = 10.0 ** math.floor(math.log10(least))
            step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
            values = [step * index for index in range(math.floor(self._low / step), math.ceil(self._high / step) + 1)]
        inside = (value for value in values if self._low - 1e-9 <= self._linear(value) <= self._high + 1e-9)
        return {value: self.axis.format(value) for value in inside}
