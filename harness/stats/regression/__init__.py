"""What changed between a baseline and a new run, and whether any of it is a regression."""

from harness.stats.regression.changes import DEFAULT_THRESHOLD, Change, Changes, Kind, compare_runs

__all__ = ["DEFAULT_THRESHOLD", "Change", "Changes", "Kind", "compare_runs"]
