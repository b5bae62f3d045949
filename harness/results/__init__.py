"""The records of a run, and their JSON. The rest of the harness imports them from here."""

# ruff: noqa: F401

from harness.results.codecs import Encoding, SizeClaim
from harness.results.rows import Counterexample, Row, SourceLine, unranked
from harness.results.runs import (
    FORMAT,
    Environment,
    Notice,
    Results,
    Student,
    load,
    read_document,
    to_document,
    to_json,
)
from harness.results.selectors import MatrixPoint, Miss, OpenCellsPoint, Score, Skill, Stage, TimedGame, TreeSize
from harness.results.times import Control, Growth, GrowthWorkload, Interval, LineCost, MoveCost, Timing
