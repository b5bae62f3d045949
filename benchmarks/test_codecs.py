"""`encode` and `decode` must take 20,000 chess positions a second, in memory that does not grow with the file."""

import pytest

from benchmarks.measuring import run_harness, show
from harness.games.chess.random_games import played_positions

POSITIONS = 200_000
TARGET_PER_SECOND = 20_000


@pytest.fixture(scope="module")
def fens():
    """No position is there twice, so that remembering one would gain nothing."""
    return played_positions(POSITIONS, seed=0)


def both_ways(folder, fens, codec):
    (folder / "in.fen").write_text("\n".join(fens))
    encoded = run_harness("encode", "chess", "in.fen", "--codec", codec, cwd=folder)
    (folder / "in.hex").write_text(encoded.stdout)
    decoded = run_harness("decode", "chess", "in.hex", "--codec", codec, cwd=folder)
    assert [fen.split()[:4] for fen in decoded.stdout.splitlines()] == [fen.split()[:4] for fen in fens]
    return encoded, decoded


@pytest.mark.parametrize("codec", ["prefix", "prefix-lean", "nibble", "fen"])
def test_streaming_chess_positions(benchmark, assert_within, tmp_path, fens, codec):
    small = both_ways(tmp_path, fens[: POSITIONS // 10], codec)
    encoded, decoded = large = benchmark.pedantic(both_ways, (tmp_path, fens, codec), rounds=1)
    show(
        benchmark,
        f"{codec}, {POSITIONS:,} chess positions, start-up included",
        encoded_per_second=POSITIONS / encoded.seconds,
        decoded_per_second=POSITIONS / decoded.seconds,
        target=TARGET_PER_SECOND,
        peak_mb=max(run.peak_mb for run in large),
        peak_mb_on_a_tenth=max(run.peak_mb for run in small),
    )
    assert_within(max(encoded.seconds, decoded.seconds), POSITIONS / TARGET_PER_SECOND)
    assert all(long.peak_mb < short.peak_mb + 5 for long, short in zip(large, small, strict=True))


@pytest.mark.parametrize(
    ("title", "options"),
    [
        ("compare --games chess", ["--games", "chess"]),
        ("the codecs of compare", ["--only", "base3", "two-bit", "ranked"]),
        ("the codecs of compare --quick", ["--quick", "--only", "base3", "two-bit", "ranked"]),
    ],
)
def test_comparing_codecs(benchmark, tmp_path, title, options):
    run = benchmark.pedantic(run_harness, ("compare", *options), {"cwd": tmp_path}, rounds=1)
    show(benchmark, f"{title}, report included", seconds=run.seconds, peak_mb=run.peak_mb)
    assert "Encodings on" in run.stdout
