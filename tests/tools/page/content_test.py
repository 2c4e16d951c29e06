"""What the page says about runs of every kind, and of any size."""

import pytest
from page import built
from selenium.webdriver import Keys


def scripted(*steps):
    return [built("scripted_host"), *steps]


@pytest.mark.parametrize(
    ("options", "steps", "headline", "words"),
    [
        ([], [], "Nothing launched", "No findings"),
        ([], ["open", "store", "stray"], "Not correct", "1 launch did not complete"),
        ([], ["open", "newer"], "Not correct", "This launch has no timeline"),
        ([], ["race"], "Not correct", "two pipes meet"),
        ([], ["open", "store", "die"], "Killed", "no verdict, since the run was cut short"),
        (["--warnings-as-errors"], ["bad-devices"], "Not correct", "Warnings count as errors"),
        ([], ["open", "store", "exit=7"], "Failed", "Exit status 7"),
        (["--checks", "off"], ["open", "store"], "Not checked", "Checks were off"),
    ],
)
def test_a_run_that_goes_wrong_has_a_page_that_says_so(page, report, options, steps, headline, words):
    page.open(report.run(*options, *scripted(*steps)))
    assert page.text("#verdict strong") == headline
    assert words in page.text("main")


def test_a_program_that_compares_nothing_is_not_called_correct(page, matmul):
    page.open(matmul)
    assert page.text("#verdict strong") == "No errors found" and "compared no output" in page.text("#verdict")


def test_only_a_case_that_meets_all_is_called_correct(page, report):
    page.open(report.run_rows())
    assert page.text("#verdict strong") == "Correct"
    page.open(report.run("--skip", "mmad", "c.toml"))
    assert page.text("#verdict strong") == "Timing only"
    case = report.folder / "c.toml"
    case.write_text("max_cycles = 10\n" + case.read_text())
    page.open(report.run("c.toml"))
    assert page.text("#verdict strong") == "Too slow" and page.texts(".advice .good")


def test_mismatches_that_a_case_allows_are_shown_and_are_no_failure(page, report):
    y = "shape = [4, 64]\nexpect.fill = [6, 6, 6, 7]\nmismatches = { share = 0.25, atol = 1 }"
    page.open(report.run_rows(y=y))
    assert page.text("#verdict strong") == "Correct"
    assert "64 of 256 elements differ, as the case allows" in page.text("#verdict")
    assert "exact; a share of 0.25 within atol 1" in page.text("#outputs")


def test_a_simt_function_shows_its_lines_the_costliest_first(page, report):
    page.open(report.run(built("thread_twins"), "wasteful", "corrected"))
    costliest = page.text("#simt details tr:nth-child(2)")
    assert "@strided" in costliest and "2 of 2" in costliest and "32.0×" in costliest
    assert "@divergent" in page.text("#simt details") and "0 of 2" in page.text("#simt details")
    assert "least sure" in page.text(".doubts") and "SIMT" in page.text(".doubts")
    assert "L2 was cold." in page.text("#verdict")


def test_source_text_and_names_stay_text(page, report):
    markup = "</script><!--<script><img src=x onerror=console.log(1)>&amp;"
    (report.folder / "helper.h").write_bytes(b"\xef\xbb\xbf// first\r\n\r\n" + markup.encode() + b"\xff\r\n")
    page.open(report.run("--set", f'chip.known_error="{markup}"', *scripted("open", "odd")))
    assert page.find("h1").get_attribute("textContent") == '量化"\n\ufffd'
    assert f"Known error\n{markup}" in page.text("#about") and "--set chip.known_error" in page.text("#about")
    assert "k.asc: This file could not be read" in page.text("#about")
    page.click_at(page.patch_of("scalar", high=3))
    assert page.text("#picked code") == markup + "\ufffd"
    assert page.text(".listing .text") == "// first"
    assert (page.count("img"), page.count("script")) == (0, 2)


def test_a_finding_of_the_host_needs_no_launch_core_or_line(page, report):
    site = {"core": "", "pipe": "", "note": "the host asks", "frames": []}
    report.run(*scripted("bad-devices"))
    report.json["findings"][0].update(kind="out-of-memory", severity="error", sites=[site])
    page.open(report.rewrite())
    assert page.text("#verdict strong") == "Out of memory"
    assert "error: out-of-memory" in page.text(".finding") and "the host asks" in page.text(".finding")


def test_a_repeated_launch_shows_the_detail_of_the_first(page, report):
    page.open(report.run(*scripted("open", "repeat=2", "store")), "#launch=2")
    assert "Shown is launch 1" in page.text("#verdict")
    assert page.cycles_shown() == (0, report.json["launches"][1]["cycles"])


def dense_timeline():
    """96 cores, with a span every ten cycles on each pipe."""

    def lane(index):
        count = 8000 if index < 12 else 150
        return {
            "core": f"core{index // 4}.veccore0",
            "pipe": "V",
            "spans": [number for at in range(count) for number in (10 * at, 8, 0, 0)],
            "spans_end": None,
            "spans_resume": None,
            "critical_cycles": 0,
            "occupancy": [400] * 256,
        }

    lanes = [lane(index) for index in range(96 * 4)]
    return {"lanes": lanes, "slice_cycles": 512, "arrows": [0, 8, 1, 10, 0, 0], "critical": [0, 0, 8], "marks": []}


def test_a_huge_run_has_a_page_under_10_mb_that_says_what_it_left_out(page, report):
    helper = report.folder / "helper.h"
    helper.write_text("\n\nthe third line\n" + "\n".join(["<" * 399] * 5000))
    record = report.run(*scripted("open", "store", "race")).json
    launch, error = record["launches"][0], record["findings"][0]
    launch["cycles"] = 256 * 512
    launch["profile"]["lines"][0]["file"] = str(helper)
    record["findings"] = [{**error, "severity": "warning", "message": "<" * 1000}] * 3000 + [error]
    record["launches"] = [launch] * 3 + [{**launch, "completed": False}]
    timeline = dense_timeline()
    report.rewrite([{"index": at, "launch": each, "detail": timeline} for at, each in enumerate(record["launches"])])
    assert report.html.stat().st_size < 10_000_000

    page.open(report, "#launch=1&at=timeline")
    assert "1 error, 3,000 warnings" in page.text("#verdict") and "two pipes meet" in page.text(".finding")
    about = page.text("#about")
    assert "of 3001 findings" in about and "less detail" in about and "file is cut" in about
    assert "the third line" in page.text("#source")
    page.press_until(Keys.TAB, "canvas:focus")
    page.press(Keys.DOWN, Keys.DOWN, Keys.END)
    assert "core0.veccore0 V · 8 cycles" in page.text("#picked")

    page.open(report, "#launch=4&at=timeline")  # which failed, and so keeps its end
    page.click(".states tr:last-child button")
    assert "core2.veccore0 V · 8 cycles from 79,990" in page.text("#picked")
    page.press(Keys.LEFT * 16)
    assert int(page.text("#picked .dim").split()[-1].replace(",", "")) < 40_000
