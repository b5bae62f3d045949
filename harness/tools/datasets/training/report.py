"""What a training run leaves behind: its files, and its scores as text and as JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from harness.tools.datasets.training.charts import RESULTS, confusion_matrix, learning_curve
from harness.tools.datasets.training.train import Part, Score, Training
from strategies.support.network import INPUTS, WIN_LENGTHS

FORMAT = 1
WEIGHTS, STRATEGY, RECORD = "weights.npz", "my_neural.py", "training.json"
CURVE, CONFUSION = "learning-curve.png", "confusion-matrix.png"

_STRATEGY_SOURCE = f'''from pathlib import Path

from strategies.win_checks.neural import Neural


class MyNeural(Neural):
    """A network with weights of your own."""

    weights = Path(__file__).with_name("{WEIGHTS}")
'''


def files(training: Training) -> dict[str, bytes]:
    return {
        WEIGHTS: training.network.to_bytes(),
        STRATEGY: _STRATEGY_SOURCE.encode(),
        CURVE: learning_curve(training),
        CONFUSION: confusion_matrix(training),
        RECORD: json.dumps(document(training), indent=1).encode() + b"\n",
    }


def document(training: Training) -> dict[str, object]:
    def size(part: Part) -> dict[str, int]:
        return {"lists": len(part.lists), "groups": part.groups}

    return {
        "format": FORMAT,
        "recipe": asdict(training.recipe),
        "train": size(training.train),
        "test": size(training.test),
        "questions": {
            score.target: {
                "accuracy": score.accuracy,
                "baseline": base.accuracy,
                "cases": score.cases,
                "wrong": score.wrong,
            }
            for score, base in zip(training.scores, training.baseline, strict=True)
        },
        "curve": [
            {"epoch": number, "loss": epoch.loss, **{score.target: score.accuracy for score in epoch.scores}}
            for number, epoch in enumerate(training.curve, 1)
        ],
        "confusion": {"results": RESULTS, "counts": training.confusion.tolist()},
    }


def text(training: Training, folder: Path) -> Iterator[str]:
    shape = "-".join(map(str, (INPUTS, *training.recipe.hidden, len(WIN_LENGTHS))))
    train, test = training.train, training.test
    yield f"An {shape} network learned from {len(train.lists):,} lists in {train.groups:,} groups."
    yield f"On the {len(test.lists):,} lists of {test.groups:,} held-out groups:\n"
    yield f"  {'Question':<20}{'Network':>9}{'Majority baseline':>20}{'Wrong':>20}"
    for score, base in zip(training.scores, training.baseline, strict=True):
        wrong = f"{score.wrong:,} of {score.cases:,}"
        yield f"  {score.target.wording:<20}{_percent(score):>9}{_percent(base):>20}{wrong:>20}"
    yield f"\nIn {folder}: {WEIGHTS}, {STRATEGY}, {CURVE}, {CONFUSION}, {RECORD}"
    strategy = str(folder / STRATEGY)
    quote = '"' * (" " in strategy)
    yield f"To judge it as a win check on every game: mnk-harness check {quote}{strategy}{quote}"


def _percent(score: Score) -> str:
    """Rounded down, so that 100% means no errors."""
    return f"{10_000 * (score.cases - score.wrong) // score.cases / 100:.2f}%"
