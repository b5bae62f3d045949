"""The pages in a real Chromium."""

import io

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect

from harness.report import render
from tests.report.records import HOSTILE, checked, foreign, row, unloadable

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def class_files():
    return render(checked(foreign("ada/t.py"), row("bo/t.py:won", source="bo/t.py"), unloadable(HOSTILE)))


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


@pytest.mark.parametrize("files", ["full_files", "class_files"])
def test_a_phone_never_scrolls_sideways(visit, request, files):
    page = visit(request.getfixturevalue(files), viewport=PHONE)
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize(("scheme", "paper_is_light"), [("light", True), ("dark", False)])
def test_page_and_charts_follow_the_colour_scheme(visit, full_files, scheme, paper_is_light):
    page = visit(full_files, color_scheme=scheme)
    for part in page.locator("#findings"), page.locator(".chart svg").first:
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


def test_marks_move_when_a_quadrant_turns(visit, full_files):
    page = visit(full_files)
    page.get_by_role("heading", name="turner").click()
    expect(stepper_of(page, "turner").get_by_role("slider")).to_be_visible()
    stepper = stepper_of(page, "turner")
    assert marks(stepper) == {"1": "X", "3": "O", "10": "X"}
    stepper.get_by_role("button", name="Previous move").click()
    assert marks(stepper) == {"1": "X", "7": "O"}


def test_a_tab_shows_the_ranking_of_its_game(visit, full_files):
    tabs = visit(full_files).locator("#win-check .tabs")
    tabs.get_by_role("button", name="4x4", exact=True).click()
    expect(tabs.locator("tbody tr:visible").first).to_contain_text("packed-counters")
    expect(tabs.locator("table:visible")).to_have_count(1)


def test_without_scripts_every_ranking_and_the_last_position_show(visit, full_files):
    page = visit(full_files, java_script_enabled=False)
    expect(page.locator(".panel:visible")).to_have_count(page.locator(".panel").count())
    expect(stepper_of(page, "equidistant-tree").locator("use:visible")).to_have_count(5)
