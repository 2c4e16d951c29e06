"""Links, Back and reload."""

import pytest
from selenium.webdriver import Keys


def view_of(page):
    parts = [page.text(selector) for selector in ("#verdict", "#range", "#picked", "#source .path", ".chosen")]
    return [*parts, page.value("scrollY"), page.box("canvas")["height"], page.box(".chosen")["top"]]


def test_back_and_reload_keep_the_launch_and_the_place(page, matmul, each_width):
    page.open(matmul)
    first = view_of(page)
    page.press(Keys.TAB, Keys.DOWN)
    assert f"{matmul.json['launches'][1]['cycles']:,} cycles" in page.text("#verdict")
    second = view_of(page)

    page.click("nav a", "Timeline")
    assert page.has_focus("#timeline")
    page.click("label", "All 12 cores")
    page.press("w", "w", "d")
    page.click_at(page.patch_of("load"))
    page.wheel((20, 20), 30)
    picked = view_of(page)
    page.reload()
    assert view_of(page) == picked

    page.click("#picked a")
    at_source = view_of(page)
    assert at_source != picked
    page.reload()
    assert view_of(page) == at_source
    page.back()
    assert view_of(page) == picked and page.has_focus("#picked a")
    page.back()
    assert view_of(page) == second
    page.back()
    assert view_of(page) == first


def test_a_reload_keeps_what_was_unfolded(page, matmul):
    page.open(matmul)
    page.click("#critical button", "Show all")
    page.click("#about summary")
    height, top = page.box("main")["height"], page.value("scrollY")
    page.reload()
    assert (page.box("main")["height"], page.value("scrollY")) == (height, top)


def test_an_address_can_be_passed_on(page, matmul, each_width):
    page.open(matmul, "#launch=2")
    page.click("#critical a", "cube_feeder.h")
    there = view_of(page)
    page.open(matmul, page.value("location.hash"))
    assert view_of(page) == there and page.is_in_sight(".chosen")


@pytest.mark.parametrize("address", ["#launch=9&at=nowhere&file=none&line=x", "#launch=%", "#tooltip"])
def test_an_address_that_means_nothing_opens_the_top(page, rows, address):
    page.open(rows, address)
    assert page.text("#verdict strong") == "Correct" and page.value("scrollY") == 0


def test_a_reload_after_another_run_shows_all_of_the_new_one(page, report):
    page.open(report.run_rows(rows=8, blocks=4), "#at=timeline")
    page.click_at(page.patch_of("load"))
    page.press("w")
    report.run_rows(rows=1)
    page.reload()
    assert page.cycles_shown() == (0, report.json["launches"][0]["cycles"])
    assert page.is_in_sight("#timeline h2")
