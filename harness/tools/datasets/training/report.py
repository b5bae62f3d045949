"""What a training run leaves behind: its files, and its scores as text and as JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from harness.report.charts import layout
from harness.report.charts.chart import Axis, Chart, Point, Series
from harness.report.charts.files import picture
from harness.report.charts.shapes import Drawing, Shape, Text, rectangle
from harness.report.charts.shapes import Path as Outline
from harness.report.content.numbers import percent
from harness.report.content.palette import GRID, INK, MUTED, PAPER, look
from harness.report.content.table import Name
from harness.tools.datasets.training.train import Examples, Target, TargetScore, Training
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
RESULTS = tuple(
    f"{'X' if length % 2 else 'O'} on move {(length + 1) // 2}" if length else "Tie" for length in WIN_LENGTHS
)
"""The rows and columns of the confusion matrix."""


def files(training: Training) -> dict[str, bytes]:
    return {
        WEIGHTS: training.network.to_bytes(),
        STRATEGY: _STRATEGY_SOURCE.encode(),
        CURVE: learning_curve(training),
        CONFUSION: confusion_matrix(training),
        RECORD: json.dumps(document(training), indent=1).encode() + b"\n",
    }


def document(training: Training) -> dict[str, object]:
    def size(part: Examples) -> dict[str, int]:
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


def _percent(score: TargetScore) -> str:
    """Rounded down, so that 100% means no errors."""
    return f"{10_000 * (score.cases - score.wrong) // score.cases / 100:.2f}%"


def learning_curve(training: Training) -> bytes:
    epochs, lines = list(enumerate(training.curve, 1)), []
    for index, target in enumerate(Target):
        points = [Point(x=number, y=epoch.scores[index].accuracy) for number, epoch in epochs]
        lines.append(Series(Name(target.wording, look(index)), points))
    scores = Chart(
        title="Learning curve",
        caption=f"Trained on {len(training.train.lists):,} lists; tested on {len(training.test.lists):,} others.",
        x=Axis(title="Epoch", whole=True),
        y=Axis(title="Right answers on held-out lists (stretched near 100%)", format=percent, ceiling=1),
        series=lines,
        references={f"Baseline: {score.target.wording}": score.accuracy for score in training.baseline},
    )
    losses = Series(Name("Loss", look(len(lines))), [Point(x=number, y=epoch.loss) for number, epoch in epochs])
    axis = Axis(title="Mean cross-entropy (log scale)", log=True)
    loss = Chart(title="Loss on training lists", caption="", x=scores.x, y=axis, series=[losses])
    return picture(layout.for_file(scores, loss))


def confusion_matrix(training: Training) -> bytes:
    counts = training.confusion
    caption = (
        f"{counts.sum() - counts.trace():,} of {counts.sum():,} held-out lists are off the diagonal. A row is the true "
        "result, and a column the network's answer. Shade is the share of a row."
    )
    heading, top = layout.heading("Confusion matrix", caption)
    shapes: list[Shape] = [*heading]
    width, height = layout.WIDE / (len(RESULTS) + 1.3), 40
    for index, result in enumerate(RESULTS, 1):
        shapes.append(Text((index + 0.6) * width, top + height * 0.7, result, 10, MUTED, "middle"))
        shapes.append(Text(width, top + (index + 0.5) * height, result, 10, MUTED, "end"))
    for (row, column), count in np.ndenumerate(counts):
        x, y, share = (column + 1.1) * width, top + (row + 1) * height, count / max(counts[row].sum(), 1)
        shade = "#" + f"{round(255 - 200 * share):02x}" * 3
        shapes.append(Outline(rectangle(x, y, width, height), GRID, fill=shade))
        colour = PAPER if share > 0.5 else INK if count else MUTED
        shapes.append(Text(x + width / 2, y + height / 2, f"{count:,}", 12, colour, "middle", bold=bool(count)))
    return picture(Drawing(layout.WIDE, top + (len(RESULTS) + 1.4) * height, shapes))
