"""The pages in a real Chromium."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect

from harness.report import render
from harness.report.content.leaderboard import Leaderboard
from harness.report.formats.html.page import comparison_page
from harness.report.outline import outline
from harness.results import load
from tests.report.records import HOSTILE, SERIES, checked, foreign, row, run, unloadable, wrong

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
SCREENS = pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])


@pytest.fixture(scope="module")
def class_files():
    return render(checked(foreign("ada/t.py"), row("bo/t.py:won", source="bo/t.py"), unloadable(HOSTILE)))


def page_of(results):
    leaderboard = Leaderboard(results)
    return {"index.html": comparison_page(leaderboard, outline(leaderboard), None)}


@pytest.fixture(scope="module")
def example_files():
    """A real run."""
    return page_of(load(Path(__file__).parents[2] / "reports" / "example"))


def marks(stepper):
    """The cells that show a mark, read from where the browser drew it."""
    return stepper.locator("svg").evaluate(
        """svg => {
            const frame = svg.querySelector(".grid").getBoundingClientRect();
            const side = Math.round(svg.viewBox.baseVal.width);
            const drawn = [...svg.querySelectorAll("use")].map(use => [use, use.getBoundingClientRect()]);
            const at = (centre, start) => Math.floor((centre - start) / frame.width * side);
            return Object.fromEntries(drawn.filter(([, box]) => box.width).map(([use, box]) => [
                at(box.y + box.height / 2, frame.y) * side + at(box.x + box.width / 2, frame.x), use.href.baseVal[1],
            ]));
        }"""
    )


def stepper_of(page, name):
    return page.locator(".fault", has=page.get_by_role("heading", name=name)).locator(".stepper").first


@pytest.mark.parametrize("files", ["full_files", "ladder_files", "class_files"])
def test_a_phone_never_scrolls_sideways(visit, request, files):
    page = visit(request.getfixturevalue(files), viewport={"width": 360, "height": 740})
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(("scheme", "paper_is_light"), [("light", True), ("dark", False)])
def test_page_and_charts_follow_the_colour_scheme(visit, full_files, scheme, paper_is_light):
    page = visit(full_files, color_scheme=scheme)
    for part in page.locator("#summary"), page.locator(".chart svg").first:
        picture = Image.open(io.BytesIO(part.screenshot())).convert("L")
        darkest, lightest = picture.getextrema()
        assert (ImageStat.Stat(picture).median[0] > 128) is paper_is_light
        assert lightest - darkest > 180


def test_a_counterexample_can_be_stepped_through(visit, full_files):
    stepper = stepper_of(visit(full_files), "equidistant-tree")
    assert marks(stepper) == {"0": "X", "1": "O", "2": "X", "3": "O", "4": "X"}
    stepper.get_by_role("slider").press("Home")
    assert marks(stepper) == {}
    for _ in range(3):
        stepper.get_by_role("button", name="Next move").click()
    stepper.get_by_role("button", name="Previous move").click()
    assert marks(stepper) == {"0": "X", "1": "O"}
    expect(stepper.locator("output")).to_have_text("Move 2 of 5: O plays 1")
    expected = stepper.locator("..").get_by_text("no win: the game goes on")
    expect(expected).to_be_hidden()
    stepper.get_by_role("slider").press("End")
    expect(expected).to_be_visible()


def test_marks_move_when_a_quadrant_turns(visit, full_files):
    page = visit(full_files)
    page.get_by_role("heading", name="turner").click()
    expect(stepper_of(page, "turner").get_by_role("slider")).to_be_visible()
    stepper = stepper_of(page, "turner")
    assert marks(stepper) == {"1": "X", "3": "O", "10": "X"}
    stepper.get_by_role("button", name="Previous move").click()
    assert marks(stepper) == {"1": "X", "7": "O"}


def test_a_false_win_marks_its_cells_and_a_large_board_has_coordinates(visit, full_files):
    page = visit(full_files)
    marked = stepper_of(page, "wraps").locator("rect.chosen")
    assert marked.evaluate_all("all => all.map(each => each.y.baseVal.value * 3 + each.x.baseVal.value)") == [0, 2, 4]
    expect(stepper_of(page, "wide").locator("text", has_text="bi")).to_have_count(1)
    expect(stepper_of(page, "wide").locator("output")).to_contain_text("(a1)")


@SCREENS
def test_the_first_screen_has_three_sentences_and_both_leaderboards(visit, ladder_files, screen):
    page = visit(ladder_files, viewport=screen)
    assert 1 <= page.locator("#summary li").count() <= 3
    expect(page.locator(".leaderboard")).to_have_count(2)
    for board, name in zip(page.locator(".leaderboard").all(), ("my-check", "mine"), strict=True):
        expect(board.locator("table")).to_be_in_viewport(ratio=0.99)
        expect(board.locator("tr.mine:visible")).to_contain_text(name)
        assert board.locator("tr.mine .bar i").bounding_box()["width"] > 2
    expect(page.locator("#summary tr", has_text="equidistant-tree").get_by_text("wrong")).to_be_in_viewport()


@SCREENS
def test_the_main_strategies_and_a_count_of_the_wrong_are_on_the_first_screen(visit, example_files, screen):
    summary = visit(example_files, viewport=screen).locator("#summary")
    for name in "scan", "counters", "equidistant-tree", "minimax", "alpha-beta", "cached-symmetric":
        expect(summary.locator(f"th a:text-is('{name}')").first).to_be_in_viewport()
    expect(summary.locator("li").last).to_contain_text("strategies are wrong: equidistant-tree")


def test_a_line_stands_where_rows_are_folded_and_unfolds_them(visit):
    names = [*"abcde", "mine", "f", "scan"]
    rows = [row(name, time=2**n, source="mine.py" if name == "mine" else None) for n, name in enumerate(names)]
    elsewhere = row("counters", "4x4", 1), wrong("g"), wrong("h")
    page = visit(page_of(run(*rows, *elsewhere)), viewport=PHONE)
    shown = page.locator(".leaderboard tbody tr:visible")
    folded = ["a", "b", "c", "⋯ 2 more", "mine", "f", "scan", "⋯ 2 more, 2 of them wrong", "not on 3x3"]
    expect(shown).to_have_count(len(folded))
    expect(shown).to_contain_text(folded)
    expect(page.locator("#summary li").last).to_have_text("2 of 11 strategies are wrong: g and h.")
    page.get_by_role("button", name="2 more, 2").press("Enter")
    expect(shown.locator("a[data-tip]")).to_have_text([*names, "g", "h", "counters"])
    page.get_by_role("button", name="Fewer").click()
    expect(shown).to_have_count(len(folded))


@pytest.mark.parametrize(("section", "tab", "panel"), [("win-check", "64x64", "64x64"), ("growth", "k = 3", "k-3")])
def test_back_and_forward_return_to_the_chosen_tab_with_no_tip(visit, section, tab, panel):
    games = "3x3", "8x8k3", "64x64"
    rows = [row(name, game, n, description="A check.") for n, name in enumerate("ab", 1) for game in games]
    page = visit(page_of(run(*rows, row("c", time=3), series=SERIES)), viewport=LAPTOP)
    chosen = page.locator(f"#{section}-{panel}")
    page.locator("#summary li a").first.click()
    page.locator(f"#{section}").get_by_role("button", name=tab, exact=True).click()
    chosen.locator("a:visible").last.click()
    expect(page.locator(":target .about")).to_be_in_viewport()
    expect(page.locator(".tip")).to_be_hidden()
    page.go_back()
    expect(chosen).to_be_in_viewport()
    expect(page.locator(".tip")).to_be_hidden()
    page.go_back()
    expect(chosen).to_be_hidden()
    page.go_forward()
    expect(chosen).to_be_in_viewport()
    page.locator("#summary li a").first.click()
    expect(page.locator("#win-check-3x3")).to_be_in_viewport()


def test_one_button_at_a_time_says_copied_and_not_for_long(visit):
    page = visit(page_of(run(wrong("a"), wrong("b"))), permissions=["clipboard-read", "clipboard-write"])
    page.clock.install(time=0)
    page.clock.pause_at(1000)
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    buttons = page.locator(".case button")
    buttons.first.click()
    expect(buttons).to_have_text(["Copied", "Copy"])
    buttons.last.click()
    expect(buttons).to_have_text(["Copy", "Copied"])
    assert page.evaluate("navigator.clipboard.readText()") == page.locator(".case code").last.text_content()
    page.clock.run_for(3000)
    expect(buttons).to_have_text(["Copy", "Copy"])


def test_a_tip_lists_every_point_under_the_pointer(visit):
    times = {"counters": 1e-6, "window-counters": 1.01e-6, "scan": 9e-6}
    rows = [row(name, game, time) for name, time in times.items() for game in ("3x3", "64x64")]
    page = visit(page_of(run(*rows, series=SERIES)))
    page.locator("#growth svg:visible [aria-label^='counters on 64x64'] > :last-child").hover(force=True)
    named = page.get_by_role("tooltip").inner_text().splitlines()[::2]
    assert sorted(named) == ["counters on 64x64", "window-counters on 64x64"]


def test_a_phone_cuts_off_no_cell_and_drops_no_label_of_an_axis(visit, example_files):
    page = visit(example_files, viewport=PHONE)
    cut_off = page.evaluate(
        """async () => {
            document.querySelectorAll(".contestant").forEach(each => each.open = true);
            await new Promise(done => document.addEventListener("toggle", () => setTimeout(done), true));
            const edge = cell => cell.closest(".scroll").getBoundingClientRect().right + 1;
            const isCut = cell => cell.offsetWidth
                && (cell.getBoundingClientRect().right > edge(cell) || cell.scrollWidth > cell.clientWidth + 1);
            const within = root => [...root.querySelectorAll("td, th")].filter(isCut).map(cell => cell.textContent);
            const tabs = [...document.querySelectorAll(".filters button")];
            return [...within(document), ...tabs.flatMap(tab => (tab.click(), within(tab.closest(".tabs"))))];
        }"""
    )
    assert cut_off == []
    lost = page.locator(".chart").evaluate_all(
        """charts => charts.flatMap(chart => {
            const labels = svg => [...chart.querySelectorAll(`.${svg} > text`)].map(text => text.textContent);
            return labels("wide").filter(label => /^[a-z]|[0-9]x/i.test(label) && !labels("narrow").includes(label));
        })"""
    )
    assert lost == []


def test_a_phone_shows_each_unit_and_each_wrong_of_the_first_screen_unfolded(visit, example_files):
    page = visit(example_files, viewport=PHONE)
    for fold in page.get_by_role("button", name=re.compile(r"^All \d+$")).element_handles():
        fold.click()
    shown = page.locator(".leaderboard").evaluate_all(
        """boards => boards.flatMap(board => [...board.querySelectorAll(".meter > :first-child, .wrong a")]).map(
            each => [each.textContent, each.offsetWidth > 0 && each.getBoundingClientRect().right <= innerWidth]
        )"""
    )
    assert all(is_on_screen for _, is_on_screen in shown)
    assert {text.split()[-1] for text, _ in shown} >= {"ns", "µs", "ms", "wrong"}
    assert page.locator(".leaderboard").last.locator(".wrong").count() > 0


def test_a_right_strategy_does_not_look_like_a_crashed_one(visit):
    page = visit(render(run(row("fine", time=1e-6, source="fine.py"), unloadable(), partial=True)))
    for place in "#summary", "#findings":
        look = "each => [getComputedStyle(each).color, getComputedStyle(each).backgroundColor]"
        fine, broken = (page.locator(f"{place} li", has_text=name).evaluate(look) for name in ("fine", "broken.py"))
        assert fine != broken


@SCREENS
@pytest.mark.parametrize(("files", "name"), [("full_files", "<img src="), ("ladder_files", "my-check")])
def test_the_users_strategy_is_on_the_first_chart_in_legible_text(visit, request, screen, files, name):
    charts = visit(request.getfixturevalue(files), viewport=screen).locator(".chart").first.locator("svg:visible")
    expect(charts).to_have_count(1)
    expect(charts.locator("text", has_text=name)).to_be_visible()
    boxes = charts.locator("text").evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
    assert all(box["height"] >= 11 and box["left"] >= 0 and box["right"] <= screen["width"] for box in boxes)


def test_a_point_gives_its_figures_on_hover_tap_and_focus(visit, ladder_files):
    page = visit(ladder_files, viewport=PHONE, has_touch=True)
    tip, points = page.get_by_role("tooltip"), page.locator("#win-check svg:visible .point")
    points.nth(1).locator("> :last-child").tap()
    expect(tip).to_contain_text("counters on 3x3\n250 ns")
    points.nth(0).locator("> :last-child").hover()
    expect(tip).to_contain_text("packed-counters on 3x3\n139 ns")
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    page.locator("#summary a:visible").last.focus()
    for _ in range(3):
        page.keyboard.press("Tab")
        if tip.is_visible():
            break
    page.keyboard.press("ArrowRight")
    expect(tip).to_contain_text("250 ns")


def test_a_name_leads_to_its_description(visit, full_files):
    page = visit(full_files)
    name = page.locator("#growth svg:visible a", has_text="packed-counters")
    name.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("A check.")
    name.click()
    expect(page.locator(":target")).to_contain_text("packed-counters")
    expect(page.locator(":target .about")).to_be_in_viewport()


def test_the_chosen_games_survive_a_reload_and_a_link_opens_its_own(visit, full_files):
    page = visit(full_files)
    for section, game in ("#win-check", "4x4"), ("#move-selection", "3x4"):
        page.locator(section).get_by_role("button", name=game, exact=True).press("Enter")
    page.reload()
    expect(page.locator("#win-check .panel:visible, #move-selection .panel:visible")).to_have_count(2)
    expect(page.locator("#win-check-4x4")).to_be_visible()
    expect(page.locator("#move-selection-3x4")).to_be_visible()
    page.locator("#findings li", has_text="growth with k = 3").get_by_role("link").click()
    expect(page.locator("#growth-k-3")).to_be_in_viewport()


def test_the_menu_of_a_phone_reaches_every_section(visit, full_files):
    page = visit(full_files, viewport=PHONE)
    page.locator("nav summary").click()
    expect(page.locator("nav a:visible")).to_have_count(page.locator("section").count())
    page.locator("nav a:visible").last.click()
    expect(page.locator("#method")).to_be_in_viewport()
    expect(page.locator("nav a:visible")).to_have_count(0)


def test_printing_shows_every_panel(visit, full_files):
    page = visit(full_files, viewport=PHONE)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    for part in ".panel", ".leaderboard tr:not(.gap)", ".stepper", ".contestant table":
        expect(page.locator(f"{part}:visible")).to_have_count(page.locator(part).count())


def test_without_scripts_every_ranking_and_the_last_position_show(visit, full_files):
    page = visit(full_files, java_script_enabled=False)
    expect(page.locator(".panel:visible")).to_have_count(page.locator(".panel").count())
    expect(stepper_of(page, "equidistant-tree").locator("use:visible")).to_have_count(5)
