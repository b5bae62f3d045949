"""The learning curve and the confusion matrix of a training run."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import FuncFormatter, MaxNLocator

from harness.report.charts.style import COLOURS, INK, MARKERS, MUTED, line, new_chart, new_figure, styled, to_png
from harness.report.content.palette import Look
from harness.tools.datasets.training.train import Target, Training
from strategies.support.network import WIN_LENGTHS

RESULTS = tuple(
    f"{'X' if length % 2 else 'O'} on move {(length + 1) // 2}" if length else "Tie" for length in WIN_LENGTHS
)
"""The rows and columns of the confusion matrix."""


@styled()
def learning_curve(training: Training) -> bytes:
    subtitle = f"Trained on {len(training.train.lists):,} lists; tested on {len(training.test.lists):,} of other games."
    figure = new_figure("Learning curve", subtitle, (9.6, 5.0))
    errors, loss = figure.subplots(1, 2, width_ratios=(3, 2))
    epochs = range(1, len(training.curve) + 1)
    for index, target in enumerate(Target):
        look = line(Look(COLOURS[index], MARKERS[index])) | {"markersize": 9.5 - 2 * index}  # equal points all show
        rates = [1 - epoch.scores[index].accuracy for epoch in training.curve]
        errors.plot(epochs, rates, label=target.wording, clip_on=False, **look)
        errors.axhline(1 - training.baseline[index].accuracy, color=COLOURS[index], linestyle="--", linewidth=1)
    errors.plot([], [], color=MUTED, linestyle="--", linewidth=1, label="Majority-class baseline")
    errors.set_yscale("symlog", linthresh=1e-5, linscale=0.5)  # a log scale with room for no errors at all
    errors.set(title="Wrong answers on held-out lists", ylim=(0, 1))
    errors.yaxis.set_major_formatter(FuncFormatter(lambda rate, _: f"{100 * rate:g}%"))

    loss.plot(epochs, [epoch.loss for epoch in training.curve], **line(Look(MUTED, MARKERS[0])))
    loss.set(title="Loss on training lists", yscale="log")
    decades = np.log10([epoch.loss for epoch in training.curve])
    loss.set_ylim(10 ** np.floor(decades.min()), 10 ** np.ceil(decades.max()))
    for axes in errors, loss:
        axes.set(xlabel="Epoch", xlim=(0.5, len(epochs) + 0.5))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    figure.legend(loc="outside lower center", ncols=4)
    return to_png(figure)


@styled()
def confusion_matrix(training: Training) -> bytes:
    counts = training.confusion
    wrong = counts.sum() - counts.trace()
    subtitle = f"{wrong:,} of {counts.sum():,} held-out lists are off the diagonal. Shade is the share of a row."
    figure, axes = new_chart("Confusion matrix", subtitle, (7.6, 5.4))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shades = LinearSegmentedColormap.from_list("share", ["#f6f7f9", COLOURS[0]])
    axes.imshow(shares, cmap=shades, vmin=0, vmax=1, aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.5 else INK if count else MUTED
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour, weight="bold" if count else None)
    axes.set_xticks(range(len(RESULTS)), [result.replace(" on ", " on\n") for result in RESULTS])
    axes.set_yticks(range(len(RESULTS)), RESULTS)
    axes.set(xlabel="The network's answer", ylabel="The true result")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(False)
    return to_png(figure)
