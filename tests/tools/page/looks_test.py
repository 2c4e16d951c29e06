"""That the page fits its window, and can be read."""

import pytest
from page import Report, built

# The text whose contrast with what lies behind it is under WCAG's 4.5.
FAINT_TEXT = """(() => {
    const pen = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    const luminance = colours => {
        for (pen.fillStyle of colours) pen.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(byte => byte / 255)
            .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = node => node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : [];
    return [...document.querySelectorAll('main *, header *')].filter(node => {
        if (!node.checkVisibility() || ![...node.childNodes].some(child => child.data?.trim())) return false;
        const ratio = luminance([getComputedStyle(node).color]) / luminance(behind(node));
        return Math.max(ratio, 1 / ratio) < 4.5;
    }).map(node => node.outerHTML);
})()"""

OVERFLOWING = """[...document.querySelectorAll('html, .table, .name')]
    .filter(node => node.scrollWidth > node.clientWidth).map(node => node.innerText.slice(0, 80))"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory, matmul):
    def new():
        return Report(tmp_path_factory.mktemp("looks"))

    wrong_data = new().run_rows(y="shape = [4, 64]\nexpect.fill = [6, 6, 7, 6]")
    return [matmul, wrong_data, new().run_rows(fault=1), new().run(built("thread_twins"), "wasteful", "corrected")]


@pytest.mark.parametrize(("width", "scheme"), [(1280, "dark"), (800, "light")])
def test_all_fits_and_has_contrast(page, reports, width, scheme):
    page.resize(width, scheme)
    for report in reports:
        page.open(report)
        assert page.value(FAINT_TEXT) == []
        assert page.value(OVERFLOWING) == []


def test_a_narrow_listing_has_one_figure_and_leaves_the_rest_to_the_code(page, matmul):
    page.open(matmul)
    assert [head for head in page.texts(".listing th") if head] == ["Critical", "Stalled", "Busy", "In VF", "Line"]
    page.resize(800)
    assert page.box(".listing .text")["left"] - page.box(".listing")["left"] < page.box(".listing")["width"] / 5
    page.find("select.narrow").send_keys("Busy")
    assert [head for head in page.texts(".listing th") if head] == ["Busy", "Line"]


def test_vector_functions_have_their_names_and_the_rank_of_the_critical_path(page, matmul, each_width):
    page.open(matmul, "#launch=2")
    assert page.texts("#vector .name code") == ["accumulate", "Cast", "accumulate"]
    critical = [int(text.replace(",", "")) for text in page.texts("#vector .table:has(.name) td:nth-child(2)")]
    instructions = matmul.json["launches"][1]["profile"]["instructions"]
    assert critical == sorted((row["critical_cycles"] for row in instructions if row["name"] == "VF"), reverse=True)
    assert "Cast" in page.text("#critical")
