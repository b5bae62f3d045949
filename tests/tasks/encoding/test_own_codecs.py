"""A user's codec, right and wrong, through `check`, `compare`, `encode` and `decode`."""

import json
import re

import chess
import pytest

from tests.conftest import ROOT

MANUAL = (ROOT / "docs" / "encodings.md").read_text(encoding="utf-8")
FOUR_FIELDS = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
PAIRS = """
from strategies import Codec, Padding

SEEN = []

class Pairs(Codec):
    def encode(self, position):
        return "".join(f"{'.XO/'.index(mark):02b}" for mark in position)

    def decode(self, bits):
        return "".join(".XO/"[int(bits[at : at + 2], 2)] for at in range(0, len(bits), 2))
"""


def variant(body):
    return PAIRS.replace("class Pairs", "class _Pairs") + f"\nclass Mine(_Pairs):\n    {body}\n"


@pytest.fixture
def check(cli, tmp_path):
    def run(source, *options):
        (tmp_path / "mine.py").write_text(source)
        finished = cli("check", "mine.py", "--json", *options)
        (row,) = json.loads(finished.stdout)["results"]
        return finished.returncode, row

    return run


def test_a_right_codec_sees_every_position_of_3x3(check):
    status, row = check(PAIRS)
    assert (status, row["task"], row["verdict"], row["coverage"]) == (0, "encoding", "correct", "exhaustive")
    assert (row["cases"], row["bits"], round(row["encoding"]["floor_bits"], 2)) == (5478, 22, 12.42)


def test_a_wrong_codec_is_shown_its_plainest_position_and_what_came_back(check):
    status, row = check(variant("def decode(self, bits): return super().decode(bits).replace('XO', 'OX')"))
    assert (status, row["verdict"], row["bits"]) == (1, "wrong", None)
    assert (row["counterexample"]["expected"], row["counterexample"]["got"]) == ("XO./.../...", "OX./.../...")


@pytest.mark.parametrize(
    ("body", "verdict", "said"),
    [
        (
            "def encode(self, board): SEEN.append(board); return f'{len(SEEN) - 1:b}'\n"
            "    def decode(self, bits): return SEEN[int(bits, 2)] if SEEN else '.../.../...'",
            "wrong",
            "Wrong on 5,477 of 5,478",
        ),
        ("def encode(self, board): return board.encode()", "wrong", "not a string of 0 and 1"),
        ("def encode(self, board): raise ValueError('too hard')", "wrong", "raised ValueError: too hard"),
        ("def decode(self, bits): return None", "wrong", "returned None, not a string"),
        ("padding = Padding.TRAILING", "wrong", "with its trailing padding"),
        ("keeps = ('side',)", "crashed", "keeps must name 'board'"),
        ("def decode(self, bits): return 1 / 0", "crashed", "ZeroDivisionError"),
        ("def encode(self, board):\n        while 'O' in board: pass\n        return ''", "timeout", "XO./.../..."),
    ],
)
def test_each_kind_of_fault_is_named(check, body, verdict, said):
    status, row = check(variant(body), "--timeout", "0.5")
    assert (status, row["verdict"]) == (1, verdict)
    assert said in json.dumps(row)


def test_a_fault_on_full_boards_is_found_on_a_large_game(check):
    body = "def encode(self, board): return super().encode(board if board.count('.') > 40 else board[::-1])"
    _, row = check(variant(body), "--games", "15x15k5")
    assert (row["verdict"], row["coverage"]) == ("wrong", "sampled")


def test_a_chess_codec_is_held_to_the_fields_that_it_says_it_keeps(check):
    assert check(FOUR_FIELDS)[1]["verdict"] == "correct"
    _, row = check(FOUR_FIELDS.replace('"en-passant")', '"en-passant", "clock")'))
    assert (row["game"], row["verdict"]) == ("chess", "wrong")
    assert row["pattern"].startswith("Only this is lost: clock.")


def test_a_users_codec_encodes_and_decodes_and_its_damage_is_noticed(cli, tmp_path):
    (tmp_path / "mine.py").write_text(FOUR_FIELDS + "\nprint('chatter')\n")
    digits = cli("encode", "chess", "-", "--codec", "mine.py", stdin=chess.STARTING_FEN).stdout.strip()
    run = cli("decode", "chess", "-", "--codec", "mine.py", stdin=f"{digits}\n{digits}00\n")
    assert (run.returncode, run.stdout) == (2, chess.STARTING_FEN + "\n")
    assert "line 2: the hex string is damaged" in run.stderr


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("def encode(self, board): return super().encode(board.replace('O', '.'))", "would come back as 'X../.../...'"),
        ("def encode(self, board): return super().encode(board) * (1 // ('O' not in board))", "ZeroDivisionError"),
    ],
)
def test_a_users_codec_never_writes_a_position_that_it_would_lose(cli, tmp_path, body, said):
    (tmp_path / "strategies").mkdir()
    (tmp_path / "strategies" / "mine.py").write_text(variant(body))
    run = cli("encode", "3x3", "-", "--codec", "mine", stdin="X../.../...\nXO./.../...\n")
    assert run.returncode == 2
    assert "line 2" in run.stderr
    assert said in run.stderr
