"""Crashes if its worker holds a heavy library, with every built-in strategy and every kind of request imported."""

import importlib
import pkgutil
import sys

from strategies.win_checks.scan import Scan

HEAVY = {"numpy", "pandas", "matplotlib", "numba", "rich"}


class Light(Scan):
    @classmethod
    def prepare(cls, game):
        for package in "strategies.win_checks", "strategies.selectors", "strategies.codecs":
            for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
                importlib.import_module(f"{package}.{module.name}")
        for module in "playing", "sampling", "workloads", "coding":
            importlib.import_module(f"harness.workers.{module}")
        for module in "survey", "unpacking", "foreign.findings", "foreign.adapters":
            importlib.import_module(f"harness.loading.{module}")
        assert not HEAVY & sys.modules.keys(), HEAVY & sys.modules.keys()
