"""Crashes if its worker holds a heavy library, with every built-in strategy and every kind of request imported."""

import importlib
import pkgutil
import sys
from pathlib import Path

import harness
from strategies.win_checks.scan import Scan

HEAVY = {"numpy", "pandas", "matplotlib", "numba", "rich"}


class Light(Scan):
    @classmethod
    def prepare(cls, game):
        for package in "strategies.win_checks", "strategies.selectors", "strategies.codecs":
            for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
                importlib.import_module(f"{package}.{module.name}")
        root = Path(harness.__file__).parent
        for file in *root.rglob("in_worker.py"), *root.rglob("workload.py"), *root.glob("user_scripts/*/[!_]*.py"):
            importlib.import_module(".".join(["harness", *file.relative_to(root).with_suffix("").parts]))
        importlib.import_module("harness.measure.sampling")
        assert not HEAVY & sys.modules.keys(), HEAVY & sys.modules.keys()
