import io
from itertools import combinations
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor

from harness.report.charts import layout
from harness.report.charts.chart import Axis, Chart, Point, Series
from harness.report.charts.files import chart_files
from harness.report.charts.labels import Box
from harness.report.charts.shapes import Path, Text, flattened, text_width
from harness.report.content import palette
from harness.report.content.leaderboard import Leaderboard
from harness.report.content.solving import accuracy_chart, best_trade_offs
from harness.report.content.table import Name
from harness.results import Interval
from harness.terms import Task
from tests.report.records import HOSTILE, ladder, row, run, selector


def chart_of(*rows):
    leaderboard = Leaderboard(run(*rows))
    return accuracy_chart(leaderboard.contests_at(Task.MOVE_SELECTION)[-1])


def test_a_best_trade_off_is_beaten_by_nothing_and_noise_beats_nothing():
    figures = {"exact": (60, 1.0), "twin": (60, 1.01), "slower": (60, 2.0), "quick": (30, 0.01), "worse": (20, 0.1)}
    rows = [selector(name, right, time, 1) for name, (right, time) in figures.items()]
    assert best_trade_offs(rows) == ["exact", "twin", "quick"]


def test_variants_are_joined_and_an_unfinished_suite_is_a_bound():
    series = {each.name.text.partition("[")[0]: each for each in chart_of(*ladder()).series}
    assert [point.y.median for point in series["mcts"].points] == [0.5, 0.65, 0.95]
    assert [(point.bound, point.best) for point in series["minimax"].points] == [("x", False)]


@pytest.mark.parametrize("width", [layout.NARROW, layout.WIDE])
def test_the_labels_of_crowded_points_cover_no_other_text(width):
    rows = [selector(f"alpha-beta-{n}", 60, 1e-3 * 1.5**n, 1) for n in range(8)]
    drawing = layout.for_page(chart_of(*rows, selector("random", 20, 1e-6, 9)), width)
    boxes = []
    for text in (shape for shape in flattened(drawing.shapes) if isinstance(shape, Text)):
        length = text_width(text.text, text.size, text.bold)
        left = text.x - length * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
        boxes.append(Box(left, text.y - text.size / 2, left + length, text.y + text.size / 2))
    assert len(boxes) > 12
    assert not any(one.meets(other) for one, other in combinations(boxes, 2))
    assert all(box.left >= 0 and box.right <= width and box.top >= 0 for box in boxes)


@pytest.mark.parametrize(
    ("axis", "values", "ticks"),
    [
        (Axis(log=True), [1, 1000], [1, 10, 100, 1000]),
        (Axis(ceiling=1), [0.2, 1], [0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 1]),
        (Axis(), [-200, 200], [-200, -100, 0, 100, 200]),
    ],
)
def test_ticks_are_round_and_in_range(axis, values, ticks):
    assert list(layout.Scale(axis, values, 0, 300).ticks(50)) == pytest.approx(ticks)


def test_the_names_of_reference_lines_that_coincide_cover_neither_each_other_nor_a_point():
    references = {"one": [(0, 0), (9, 5)], "other": [(0, 0), (9, 5)], "level": 3, "close level": 3.1}
    series = Series(Name("a", palette.look(0)), [Point(x=0.2, y=Interval(3, 2, 4))])
    drawing = layout.for_page(Chart(title="", caption="", x=Axis(), series=[series], references=references), 600)
    shapes = list(flattened(drawing.shapes))
    texts = [each for each in shapes if isinstance(each, Text) and each.text in references]
    boxes = [Box(t.x, t.y - t.size / 2, t.x + text_width(t.text, t.size), t.y + t.size / 2) for t in texts]
    [((x, bottom), (_, top))] = [each.points for each in shapes if isinstance(each, Path) and each.width == 1.4]
    assert len(boxes) == 4
    assert not any(one.meets(other) for one, other in combinations([*boxes, Box(x - 1, top, x + 1, bottom)], 2))


def test_a_selector_that_is_wrong_on_another_game_is_hollow_however_accurate_it_is_here():
    rows = selector("a", 30, 1, 1, "2x2"), selector("a", 60, 1, 1), selector("b", 60, 2, 1)
    assert [each.points[0].hollow for each in chart_of(*rows).series] == [True, False]


def test_every_format_shows_the_chart_and_users_text_stays_text():
    files = chart_files([chart_of(selector(HOSTILE, 50, 1e-3, 1, source="a.py"))], ("png", "svg", "pdf"))
    root = ElementTree.fromstring(files["accuracy-3x3.svg"])
    assert any(each.text.startswith("<img src=x") for each in root.iter("{http://www.w3.org/2000/svg}text"))
    picture = Image.open(io.BytesIO(files["accuracy-3x3.png"]))
    assert picture.width == 1368
    own = ImageColor.getrgb(palette.looks([row("a", source="a.py")])["a"].colour)
    assert own in {colour for _, colour in picture.convert("RGB").getcolors(1 << 24)}
    assert files["accuracy-3x3.pdf"].startswith(b"%PDF")
    assert b"/Type3" not in files["accuracy-3x3.pdf"]


@pytest.mark.parametrize(("colour", "shown"), [pair for pair in palette.DARK.items() if pair[0] in palette.COLOURS])
def test_a_colour_keeps_its_hue_and_is_bright_enough_on_a_dark_page(colour, shown):
    (hue, saturation, _), (dark_hue, _, value) = (ImageColor.getcolor(each, "HSV") for each in (colour, shown))
    assert saturation == 0 or abs(hue - dark_hue) < 16
    assert value > 160


def test_reference_lines_lie_on_the_axes_and_a_footnote_ends_the_file():
    series = Series(name=Name("a", palette.look(0)), points=[Point(x=1, y=10), Point(x=2, y=20)])
    references = {"floor": 5, "whole tree": [(1, 100), (3, 900)]}
    chart = Chart(name="c", title="T", caption="", x=Axis(), series=[series], references=references)
    drawing = layout.for_file(chart, footnote="seed 7")
    shapes = list(flattened(drawing.shapes))
    floor, tree = (each.points for each in shapes if isinstance(each, Path) and each.dash == (5, 4))
    (left, low), (right, high) = tree
    assert 0 < left < right < drawing.width
    assert (floor[0][1] - low) / (low - high) == pytest.approx(95 / 800)
    assert {"floor", "whole tree"} < {each.text for each in shapes if isinstance(each, Text)}
    assert shapes[-1].text == "seed 7"
    assert floor[0][1] < shapes[-1].y < drawing.height
