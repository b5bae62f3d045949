import os
from dataclasses import dataclass

import pytest

from harness.system import cache
from harness.system.store import key_of
from strategies import Game


@dataclass(frozen=True)
class Suite:
    game: Game
    positions: tuple[tuple[int, ...], ...]
    marks: bytes


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MNK_HARNESS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def build(folder):
    @cache.cached
    def suite(seed: int) -> Suite:
        suite.calls.append(seed)
        return expected(seed)

    suite.calls = []
    return suite


def expected(seed):
    return Suite(Game.parse("4x4k3"), ((seed, 2), ()), b"\0\xff")


def test_a_result_is_worked_out_once_for_each_argument(build):
    assert [build(1), build(2), build(1)] == [expected(1), expected(2), expected(1)]
    assert build.calls == [1, 2]


def test_fresh_recalls_nothing_and_still_records(build):
    with cache.fresh(True):
        build(1), build(1)
    build(1)
    assert build.calls == [1, 1]


def test_another_installation_has_entries_of_its_own(build, monkeypatch):
    build(1)
    monkeypatch.setattr(cache, "_installation", lambda: "another")
    build(1)
    assert build.calls == [1, 1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: own[:-9],
        lambda own, other: b"",
        lambda own, other: b"\x80\x04]\x94.",
        lambda own, other: own.replace(b"[1, 2]", b"[7, 2]"),
        lambda own, other: other,
    ],
    ids=["cut short", "empty", "a pickle", "one digit", "another entry"],
)
def test_a_damaged_entry_is_worked_out_again_and_mended(build, folder, damage):
    build(1)
    [own] = folder.rglob("*.json")
    build(2)
    [other] = set(folder.rglob("*.json")) - {own}
    own.write_bytes(damage(own.read_bytes(), other.read_bytes()))
    assert build(1) == build(1) == expected(1)
    assert build.calls == [1, 2, 1]


def test_a_folder_that_cannot_be_made_costs_only_time(build, folder):
    folder.write_text("in the way")
    assert build(1) == build(1) == expected(1)
    assert folder.read_text() == "in the way"


def test_the_entries_used_longest_ago_make_room_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 50_000)
    monkeypatch.setattr(cache, "_BYTES_BETWEEN_PRUNINGS", 5_000)
    store = cache.Cache()
    store.folder.mkdir(parents=True)
    (store.folder / "notes.json").write_text("mine")
    for number in range(20):
        store.record(key_of(number), "x" * 10_000)
        for file in store.folder.iterdir():
            os.utime(file, (0, file.stat().st_mtime - 10))
        assert store.recall(key_of(0), str)
    assert [number for number in range(20) if store.recall(key_of(number), str)] == [0, 17, 18, 19]
    assert (store.folder / "notes.json").exists()
