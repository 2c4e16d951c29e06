"""What the page makes of wrong data, a deadlock, a race and a fault."""

import shlex

import pytest
from page import KERNELS, place_of
from selenium.webdriver import Keys

WRONG_FLAG, NO_WAIT, STRAY_STORE = 1, 2, 3  # the kernel's faults


def expecting(shape, wrong):
    """The keys of an output of 8,192 elements, of which those at the offsets `wrong` will differ."""
    return f"shape = {shape}\nexpect = {[7 if at in wrong else 6 for at in range(8192)]}"


def cell(page, number):
    page.driver.find_elements("css selector", ".cells rect")[number].click()
    return page.text(".cell")


def test_wrong_data_comes_first_and_nothing_beside_it_cheers(page, report, each_width):
    page.open(report.run_rows(rows=128, y=expecting([128, 64], {3 * 64 + 17})))
    assert report.json["launches"][0]["profile"]["advice"]
    assert page.sections()[:2] == ["verdict", "outputs"] and page.is_in_sight(".cells")
    assert page.texts(".advice") == [] and "no findings" not in page.text("main").lower()
    page.click("#advice summary")
    assert page.texts(".advice") and page.texts("#advice .good") == []


def test_the_map_names_scattered_elements_and_the_command_that_traces_one(page, report, each_width):
    wrong = {row * 64 + column for row, column in [(3, 17), (2, 16), (40, 0), (41, 9), (77, 30), (90, 5), (127, 63)]}
    page.open(report.run_rows(rows=128, y=expecting([128, 64], wrong), name="it's a case.toml"))
    assert page.count(".cells .wrong") == 6
    assert "y[0, 16] to y[3, 17] (4 × 2): 2 of 8 wrong" in page.text(".cell")

    assert "y[127, 63]: got 6 (0x40c00000), expected 7 (0x40e00000)" in cell(page, 1023)
    assert shlex.split(page.text(".command code")) == ["davsim", "run", "--trace", "y[127,63]", "it's a case.toml"]
    page.press(Keys.UP, Keys.LEFT)
    assert "y[120, 60] to y[123, 61] (4 × 2): none of 8 wrong" in page.text(".cell")
    page.press("p")
    assert "y[90, 5]: got" in page.text(".cell")
    page.reload()
    assert "y[90, 5]: got" in page.text(".cell")
    page.click("#outputs button", "[3, 17]")
    assert "'y[3,17]'" in page.text(".command code")


@pytest.mark.parametrize(
    ("shape", "extent", "element"),
    [
        ([8192], "y[5000] to y[5007]", "y[5001]"),
        ([8192, 1], "y[5000, 0] to y[5007, 0]", "y[5001, 0]"),
        ([2, 4, 8, 128], "y[1, 0, 6, 8] to y[1, 0, 7, 11]", "y[1, 0, 7, 9]"),
    ],
)
def test_the_map_has_the_indices_of_any_rank(page, report, shape, extent, element):
    page.open(report.run_rows(rows=128, y=expecting(shape, {0, 5001})))
    page.click(".cells .wrong ~ .wrong")
    assert extent in page.text(".cell") and f"{element}: got" in page.text(".cell")


def test_the_command_names_the_variant(page, report):
    case = report.run_rows().folder / "c.toml"
    case.write_text("matrix.wanted = [6, 7]\n" + case.read_text().replace("fill = 6", 'fill = "${wanted}"'))
    page.open(report.run("--variant", "2", "c.toml"))
    assert page.text(".command code") == "davsim run --trace 'y[0,0]' --variant 2 c.toml"


def test_the_trace_follows_the_map_and_its_command_traces_another_element(page, report):
    page.open(report.run_rows(rows=128, y=expecting([128, 64], {3 * 64 + 17, 4096})))
    assert page.sections()[1:3] == ["outputs", "traces"] and "y[3, 17] = 6" in page.text(".trace")
    lines = page.texts(".trace .quote a")
    assert (lines[0], lines[-1]) == (place_of("store"), place_of("load")) and "x[3, 17] = 3" in page.text(".inputs")
    page.click(".trace a", place_of("add"))
    assert "@add" in page.text(".chosen")

    page.click(".cells .wrong ~ .wrong")
    page.click(".cell a")
    assert page.has_focus("#traces") and "y[64, 0] = 6" in page.text(".trace")

    assert "none of 8 wrong" in cell(page, 1023)
    page.open(report.run(*shlex.split(page.text(".command code"))[2:]))
    assert "y[124, 62]" in page.text("#traces")


def test_a_deadlock_shows_the_wait_that_never_ended_and_the_set_that_came(page, report, each_width):
    page.open(report.run_rows(WRONG_FLAG))
    assert page.sections()[:2] == ["verdict", "findings"]
    page.click("#findings a", "on the timeline")
    assert page.patch_of("store")  # of the rows that went well
    assert place_of("wait") in page.texts(".states td:nth-child(4) a")
    page.click(".states td:last-child button", "SET_FLAG")
    assert "no wait took it" in page.text("#picked") and "FLAGID:1" in page.text("#picked")
    assert page.text("#picked a") == place_of("set")
    page.press(Keys.DOWN, Keys.END)
    assert "never went on" in page.text("#picked") and page.text("#picked a") == place_of("wait")


def test_a_race_has_both_sides_on_the_timeline(page, report):
    page.open(report.run_rows(NO_WAIT), "#at=timeline")
    page.click(".mark button", "MTE2")
    assert page.text("#picked a") == place_of("load") and "race:" in page.text("#picked")
    page.press("f")
    assert page.text("#picked b") == "VF double_each_of_the_lanes"


def test_a_fault_is_marked_where_the_launch_ended(page, report):
    page.open(report.run_rows(STRAY_STORE), "#at=timeline")
    page.click(".mark button")
    assert page.text("#picked a") == place_of("store") and page.text("#picked b") == "out-of-bounds"
    assert page.cycles_shown()[1] == report.json["launches"][0]["cycles"]


def test_a_long_trace_is_folded_but_never_its_alert(page, report):
    place = {"file": str(KERNELS), "line": 1, "function": "f"}
    step = {**place, "frames": [{**place, "library": False}], "core": "core0.veccore0", "pipe": "V", "cycle": 9}
    steps = [{**step, "instruction": "vadd", "count": 1, "details": ["<b>"], "alert": None} for _ in range(5000)]
    steps[20]["alert"] = "the first NaN arose here"
    trace = {"element": "y[0, 0]", "value": "nan", "launch": 0, "notes": [], "inputs": ["x[0] = 1"], "steps": steps}
    report.run_rows().json["traces"] = [trace]
    page.open(report.rewrite())
    assert page.count(".trace li") == 21 and "<b>" in page.text(".trace li")
    assert "the first NaN arose here" in page.text(".trace li.alert")
    assert "of 5000 steps of a trace" in page.text("#about")
