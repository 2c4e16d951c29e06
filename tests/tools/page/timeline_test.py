"""The timeline, by mouse and by keyboard alone."""

import re

import pytest
from page import KERNELS, place_of
from selenium.webdriver import Keys

pytestmark = pytest.mark.usefixtures("each_width")


def length(cycles):
    return cycles[1] - cycles[0]


def figures(text):
    return [int(number.replace(",", "")) for number in re.findall(r"(?:cycle|from|waits) ([\d,]+)", text)]


def test_it_zooms_and_pans(page, matmul):
    page.open(matmul, "#launch=2&at=timeline")
    cycles = matmul.json["launches"][1]["cycles"]
    assert page.cycles_shown() == (0, cycles)
    page.click("button[title='Zoom in']")
    assert length(page.cycles_shown()) == pytest.approx(cycles / 2, abs=1)

    page.wheel(page.patch_of("load"), -400, control=True)
    zoomed = page.cycles_shown()
    assert length(zoomed) < cycles / 4
    page.drag(page.patch_of("load"), -50)
    assert page.cycles_shown()[0] > zoomed[0]
    assert length(page.cycles_shown()) == pytest.approx(length(zoomed), abs=1)
    page.press("0")
    assert page.cycles_shown() == (0, cycles)
    page.press("w")
    assert length(page.cycles_shown()) == pytest.approx(cycles / 1.5, abs=1)


def test_in_passing_it_takes_neither_wheel_nor_focus(page, matmul):
    page.open(matmul, "#at=timeline")
    page.click("button[title='Zoom in']")
    shown, top, point = page.cycles_shown(), page.value("scrollY"), page.patch_of("load")
    page.hover(point)
    assert "MTE2" in page.text("#tooltip")
    assert page.has_focus("button[title='Zoom in']")
    page.wheel(point, -120)
    assert (page.cycles_shown(), page.value("scrollY")) == (shown, top - 120)


def test_a_click_leads_to_the_line_and_takes_the_focus_there(page, rows):
    page.open(rows, "#at=timeline")
    page.click_at(page.patch_of("store"))
    assert page.text("#picked a") == place_of("store")
    page.click("#picked a")
    line = KERNELS.read_text().splitlines()[int(place_of("store").split(":")[1]) - 1]
    assert page.text(".chosen .text") == line
    assert page.has_focus(".chosen") and page.is_in_sight(".chosen")


def test_a_wait_names_the_set_that_ended_it(page, rows):
    page.open(rows, "#at=timeline")
    x, y = page.patch_of("load")
    page.click_at((x, y + 20))  # V waits below the first copy
    assert (page.text("#picked .wait a"), page.text("#picked .set a")) == (place_of("wait"), place_of("set"))
    (waited, since), (set_at,) = figures(page.text("#picked .wait")), figures(page.text("#picked .set"))
    assert since + waited == set_at
    page.click("#picked .set button")
    assert page.text("#picked b") == "SET_FLAG" and page.has_focus("canvas")


def test_the_arrow_of_a_hand_over_between_cores_can_be_picked(page, matmul):
    page.open(matmul, "#launch=2&at=timeline")
    page.click("button[title='Zoom in']")
    x, y = page.patch_of("store")
    # The row below FIX has the next core's name and only arrows.
    for right in range(0, 200, 5):
        page.hover((x + right, y + 20))
        if any("SET_INTRA_BLOCK" in text and " FIX · at" in text for text in page.texts("#tooltip")):
            break
    page.click_at((x + right, y + 20))
    assert "core0.cubecore0 FIX" in page.text("#picked .set")
    assert "CrossCoreSetFlag" in page.text("#picked .set code")
    assert "CrossCoreWaitFlag" in page.text("#picked .wait code")


def test_a_click_on_its_name_closes_a_core_and_one_beside_an_arrow_does_not(page, rows):
    page.open(rows, "#at=timeline")
    box = page.box("canvas")
    left, row = int(box["left"]), int(box["top"]) + 30
    page.click_at((left + 300, row))
    assert page.box("canvas")["height"] == box["height"]
    page.click_at((left + 60, row))
    assert page.text("#picked") == "core0.veccore0 is closed" and page.box("canvas")["height"] < box["height"]


def test_the_keyboard_alone_opens_a_core_picks_and_follows_a_flag(page, report):
    page.open(report.run_rows(rows=3, blocks=3))
    page.press_until(Keys.TAB, "canvas:focus")
    page.press_until(Keys.DOWN, "#picked", "core0.veccore1 is open")
    page.press(Keys.ENTER)
    assert page.text("#picked") == "core0.veccore1 is closed"
    page.press(Keys.RIGHT, Keys.DOWN, Keys.DOWN, Keys.HOME)
    assert "core0.veccore1 MTE2" in page.text("#picked") and page.text("#picked a") == place_of("load")
    page.press(Keys.RIGHT)
    assert (page.text("#picked b"), page.text("#picked a")) == ("SET_FLAG", place_of("set"))
    page.press("f")
    assert (page.text("#picked b"), page.text("#picked a")) == ("WAIT_FLAG", place_of("wait"))
    page.press(Keys.RIGHT)
    assert page.text("#picked b") == "VF double_each_of_the_lanes"

    page.press(Keys.LEFT, Keys.ENTER)
    assert page.has_focus(".chosen") and "@wait" in page.text(".chosen")
    page.back()
    assert page.has_focus("canvas") and page.text("#picked b") == "WAIT_FLAG"


def test_the_core_of_the_critical_path_is_open(page, report):
    page.open(report.run_rows(rows=21, blocks=20))  # the last block has two rows
    page.press_until(Keys.TAB, "canvas:focus")
    page.press_until(Keys.DOWN, "#picked", "core1.veccore0 is closed")
    page.press_until(Keys.DOWN, "#picked", "core9.veccore1 is open")
