"""Intervals, ranks and regressions, as pure functions of samples."""
