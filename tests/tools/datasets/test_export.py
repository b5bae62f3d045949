import errno
import gzip
import json
import os
import subprocess
import sys
import threading
from collections import Counter
from itertools import islice, permutations, product

import pytest

from harness.errors import UsageError
from harness.tools.datasets import export
from harness.tools.datasets.orders import move_lists
from tests.tools.datasets.plain import label_of


def test_orders_are_the_valid_lists_in_order_with_the_published_totals(cli, tmp_path):
    done = cli("dataset", "export", "--format", "orders", "--out", "orders.txt", "--json")
    assert json.loads(done.stdout)["rows"] == 362_880
    *lines, end = (tmp_path / "orders.txt").read_bytes().decode().split("\n")
    assert end == ""
    assert [line[:10] for line in lines] == ["".join(cells) + " " for cells in permutations("123456789")]
    totals = {"1103": 34_560, "1104": 95_904, "1105": 81_792, "1113": 31_968, "1114": 72_576, "1009": 46_080}
    assert Counter(line[10:] for line in lines) == totals
    assert all(line[10:] == label_of(line[:9]) for line in lines[::37])


@pytest.mark.parametrize(("index", "start"), [(0, "111"), (11, "123"), (12, "124")])
def test_a_piece_of_the_whole_file_has_every_list_with_its_label(index, start):
    lines = next(islice(move_lists.whole_text(), index, None)).decode().splitlines()
    lists = [start + "".join(rest) for rest in product("123456789", repeat=6)]
    assert lines == [f"{cells} {label_of(cells)}" for cells in lists]


def test_closing_the_pipe_early_is_no_error(tmp_path):
    command = [sys.executable, "-m", "harness", "dataset", "export", "--format", "orders", "--all", "--out", "-"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"111111111 0000\n"
        process.stdout.close()
        assert b"rror" not in process.stderr.read()
    assert process.returncode == 0


def test_endgame_has_the_958_finished_boards(cli):
    lines = cli("dataset", "export", "--format", "endgame", "--out", "-").stdout.splitlines()
    assert lines[0] == "x,x,x,x,o,o,x,o,o,positive"
    assert Counter(line[18:] for line in set(lines)) == {"positive": 626, "negative": 332}


def test_endgame_has_the_rows_of_the_uci_data_set(public, endgame_lines):
    assert sorted(endgame_lines) == sorted((public / "endgame" / "tic-tac-toe.data").read_text().split())


def test_a_gz_name_compresses_to_the_same_bytes_every_time(tmp_path):
    for name in "plain", "a.gz", "b.GZ":
        export.export_endgame(str(tmp_path / name))
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == (tmp_path / "plain").read_bytes()
    assert (tmp_path / "a.gz").read_bytes() == (tmp_path / "b.GZ").read_bytes()


@pytest.mark.parametrize("name", ["all.txt", "all.txt.gz"])
@pytest.mark.parametrize(
    ("accident", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "full"), UsageError)]
)
def test_an_export_that_stops_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch, name, accident, raised):
    def pieces():
        yield b"111111111 0000\n"
        raise accident

    monkeypatch.setattr(move_lists, "whole_text", pieces)
    (tmp_path / name).write_text("earlier")
    with pytest.raises(raised):
        export.export_orders(str(tmp_path / name), every_list=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "earlier"}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.extend(pipe.read_text().splitlines()), daemon=True)
    reader.start()
    export.export_endgame(str(pipe))
    reader.join(30)
    assert len(received) == 958
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--format endgame --all --out x", "--all goes with --format orders"),
        ("--format orders --out x.npz", "only --format positions"),
        ("--format positions --out x.npz.gz", "compressed already"),
        ("--format endgame --out nowhere/x", "cannot write nowhere"),
        ("--format positions --games 3x3 pentago --out x", "pentago is not one"),
        ("--format positions --games 3x3 2x2 --out x.npz", "holds one game"),
        ("--format positions --sample 5479 --out x", "the 5,478 positions of 3x3"),
        ("--format positions --test-fraction 20 --out x", "between 0 and 1"),
    ],
)
def test_bad_usage_is_one_message_and_no_file(cli, tmp_path, arguments, cause):
    done = cli("dataset", "export", *arguments.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())
