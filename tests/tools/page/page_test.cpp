// report.html, as a user meets it in a browser.
#include "tools/report/page.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <fstream>

#include "tests/tools/page/browser.h"

namespace davsim::test {
namespace {

using Catch::Contains;
using report::Json;
using Words = std::vector<std::string>;

Browser& browser() {
    static Browser one;
    return one;
}

struct Page : ScratchFolder {
    void run(const Words& arguments) {
        Words words = {davsim_command(), "run", "--report", "."};
        words.insert(words.end(), arguments.begin(), arguments.end());
        const CommandResult result = run_command(words, *this);
        INFO(result.err);
        REQUIRE(std::filesystem::exists(path() / report::kPageName));
        json = Json::parse(read("report.json"));
        open();
    }

    void open() const {
        browser().open(path() / report::kPageName);
        check_console();
    }

    static void check_console() { CHECK_THAT(browser().take_complaints(), Catch::Equals(Words{})); }

    static Json on(const std::string& selector, const std::string& member) {
        return browser().evaluate(fmt::format("document.querySelector('{}').{}", selector, member));
    }

    static std::string text(const std::string& selector) { return on(selector, "textContent"); }

    static void choose_launch(int index) {
        on("#launch", fmt::format("selectedIndex = {}", index));
        on("#launch", "dispatchEvent(new Event('change'))");
    }

    // The first and last cycle that the timeline shows.
    static std::pair<int, int> range() {
        const Json ends = on("#range", "textContent.replaceAll(',', '').match(/\\d+/g).map(Number)");
        return {ends[0], ends[1]};
    }

    static int shown_cycles() { return range().second - range().first; }

    // A point in the window at which the timeline has a solid patch of one of the page's colours.
    static Json patch_of(const std::string& hue) {
        on("canvas", "scrollIntoView()");
        return browser().evaluate("(hue => {" + std::string(R"(
            const canvas = document.querySelector('canvas'), box = canvas.getBoundingClientRect();
            const wanted = parseInt(getComputedStyle(canvas).getPropertyValue(hue).slice(1) + 'ff', 16);
            const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
            copy.drawImage(canvas, 0, 0);
            const pixels = new DataView(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
            for (let at = 0, run = 0; at < pixels.byteLength / 4; ++at) {
                run = pixels.getUint32(4 * at) === wanted ? run + 1 : 0;
                if (run < 5) continue;
                return {x: box.left + at % canvas.width - 2, y: box.top + Math.floor(at / canvas.width) + 3};
            }
            throw new Error('nothing has this colour');
        })") + ")('--" + hue + "')");
    }

    static void mouse(const std::string& type, Json event, const Json& more = {{"button", "left"}, {"clickCount", 1}}) {
        event["type"] = type;
        event.update(more);
        browser().call("Input.dispatchMouseEvent", event);
    }

    static void click(const Json& point) {
        mouse("mousePressed", point);
        mouse("mouseReleased", point);
    }

    static void press(const std::string& key) {
        browser().call("Input.dispatchKeyEvent", {{"type", "keyDown"}, {"key", key}});
    }

    Json json;
};

TEST_CASE_METHOD(Page, "the matmul's timeline zooms and pans, and leads to the source") {
    run({MATMUL});
    CHECK_THAT(text("#verdict"), Contains("No errors found") && Contains("compared no output"));
    CHECK(shown_cycles() == json["launches"][0]["cycles"]);
    choose_launch(1);
    const int cycles = json["launches"][1]["cycles"];
    CHECK(range() == std::pair{0, cycles});

    on("button[title=\"Zoom in\"]", "click()");
    CHECK(shown_cycles() == Approx(cycles / 2.0).margin(1));
    Json point = patch_of("load");
    mouse("mouseWheel", point, {{"deltaX", 0}, {"deltaY", -400}});
    const auto [from, to] = range();
    CHECK(to - from < cycles / 4);

    mouse("mousePressed", point);
    point["x"] = point["x"].get<double>() - 50;
    mouse("mouseMoved", point, {{"button", "left"}});
    mouse("mouseReleased", point);
    CHECK(range().first > from);
    CHECK(shown_cycles() == Approx(to - from).margin(1));
    press("0");
    CHECK(range() == std::pair{0, cycles});
    press("w");
    CHECK(shown_cycles() == Approx(cycles / 1.5).margin(1));

    point = patch_of("load");
    mouse("mouseMoved", point, Json::object());
    CHECK_THAT(text("#tooltip"), Contains("MTE2"));
    click(point);
    const std::string name = text("#picked b"), place = text("#picked a"), quoted = text("#picked code");
    const Json& instructions = json["launches"][1]["profile"]["instructions"];
    const auto picked = std::find_if(instructions.begin(), instructions.end(), [&](const Json& row) {
        return row["name"] == name && row["pipe"] == "MTE2" &&
               fmt::format("{}:{}", row["file"].get<std::string>(), row["line"].get<int>()).ends_with(place);
    });
    REQUIRE(picked != instructions.end());
    std::ifstream source((*picked)["file"].get<std::string>());
    std::string line;
    for (int number = 0; number < (*picked)["line"]; ++number) std::getline(source, line);
    CHECK(quoted == Catch::trim(line));
    on("#picked a", "click()");
    CHECK(text(".chosen .text") == line);
    check_console();
}

TEST_CASE_METHOD(Page, "a SIMT function shows its lines, the costliest first") {
    run({THREAD_TWINS, "wasteful", "corrected"});
    CHECK_THAT(text("#simt details tr:nth-child(2)"), Contains("@strided") && Contains("2 of 2") && Contains("32.0×"));
    CHECK_THAT(text("#simt details"), Contains("@divergent") && Contains("0 of 2"));
    CHECK_THAT(text("#verdict .doubts"), Contains("least sure") && Contains("SIMT"));
    CHECK_THAT(text("#verdict"), Contains("L2 was cold."));
}

TEST_CASE_METHOD(Page, "source text and names stay text") {
    const std::string markup = "</script><!--<script><img src=x onerror=console.log(1)>&amp;";
    write("helper.h", "\xEF\xBB\xBF// first\r\n\r\n" + markup + "\xFF\r\n");
    run({"--set", "chip.known_error=\"" + markup + "\"", SCRIPTED_HOST, "open", "odd"});
    CHECK(text("h1") == "量化\"\n\uFFFD");
    CHECK_THAT(text("#about"), Contains("Known error" + markup) && Contains("--set chip.known_error"));
    CHECK_THAT(text("#about"), Contains("k.asc: This file could not be read"));
    click(patch_of("scalar"));
    CHECK(text("#picked code") == markup + "\uFFFD");
    CHECK(text(".listing .text") == "// first");
    CHECK(browser().evaluate("[document.images.length, document.scripts.length]") == Json{0, 2});
    check_console();
}

TEST_CASE_METHOD(Page, "a run that goes wrong has a page that says so") {
    const auto [arguments, headline, words] = GENERATE(table<Words, std::string, std::string>({
        {{SCRIPTED_HOST}, "Nothing launched", "No findings"},
        {{SCRIPTED_HOST, "open", "store", "stray"}, "Not correct", "did not complete has no profile"},
        {{SCRIPTED_HOST, "race"}, "Not correct", "two pipes meet"},
        {{SCRIPTED_HOST, "open", "store", "die"}, "Killed", "no verdict, since the run was cut short"},
        {{"--warnings-as-errors", SCRIPTED_HOST, "bad-devices"}, "Not correct", "Warnings count as errors"},
        {{SCRIPTED_HOST, "open", "store", "exit=7"}, "Failed", "Exit status 7"},
        {{"--checks", "off", SCRIPTED_HOST, "open", "store"}, "Not checked", "Checks were off"},
    }));
    run(arguments);
    CHECK(text("#verdict strong") == headline);
    CHECK_THAT(text("main"), Contains(words));
}

TEST_CASE_METHOD(Page, "only a case whose outputs match is called correct") {
    const auto [limit, expected, headline] = GENERATE(
        table<int, int, std::string>({{100'000, 6, "Correct"}, {100'000, 7, "Not correct"}, {10, 6, "Too slow"}}));
    write("c.toml", fmt::format("kernel = '{}'\nentry = 'twice'\nmax_cycles = {}\n[[arg]]\nfill = 3\nshape = 4\n"
                                "expect.fill = {}\n",
                                CASE_KERNELS, limit, expected));
    run({"c.toml"});
    CHECK(text("#verdict strong") == headline);
    CHECK(on("#findings", "textContent.includes('got 6 and expected 7')") == (expected == 7));
}

TEST_CASE_METHOD(Page, "mismatches that a case allows are shown, and are no failure") {
    write("c.toml", fmt::format("kernel = '{}'\nentry = 'twice'\n[[arg]]\nfill = 3\nexpect = [6, 6, 6, 7]\n"
                                "mismatches = {{ share = 0.25, atol = 1 }}\n",
                                CASE_KERNELS));
    run({"c.toml"});
    CHECK_THAT(text("#verdict"), Contains("Correct") && Contains("1 of 4 elements differ, as the case allows"));
    CHECK_THAT(text("#findings"), Contains("exact; a share of 0.25 within atol 1"));
}

TEST_CASE_METHOD(Page, "a finding of the host needs no launch, core or line") {
    run({SCRIPTED_HOST, "bad-devices"});
    report::RunRecord record{json, {}};
    const Json site = {{"core", ""}, {"pipe", ""}, {"note", "the host asks"}, {"frames", Json::array()}};
    record.report["findings"][0].update(
        {{"kind", "out-of-memory"}, {"severity", "error"}, {"sites", Json::array({site})}});
    std::ostringstream page;
    report::write_page(record, page);
    write(report::kPageName, page.str());
    open();
    CHECK(text("#verdict strong") == "Out of memory");
    CHECK_THAT(text(".finding"), Contains("error: out-of-memory") && Contains("the host asks"));
}

TEST_CASE_METHOD(Page, "a run that skips arithmetic is not called correct") {
    write("c.toml", fmt::format("kernel = '{}'\nentry = 'twice'\n[[arg]]\nfill = 3\nshape = 4\n", CASE_KERNELS));
    run({"--skip", "mmad", "c.toml"});
    CHECK(text("#verdict strong") == "Timing only");
}

TEST_CASE_METHOD(Page, "a repeated launch shows the detail of the first") {
    run({SCRIPTED_HOST, "open", "repeat=2", "store"});
    choose_launch(1);
    CHECK_THAT(text("#verdict"), Contains("Shown is launch 1"));
    CHECK(shown_cycles() == json["launches"][1]["cycles"]);
}

// 32 clusters, with a span every ten cycles on each pipe.
Json dense_timeline() {
    Json lanes = Json::array();
    for (int lane = 0; lane < 32 * 12; ++lane) {
        std::vector<int> spans;
        for (int at = 0; at < (lane < 12 ? 8000 : 150); ++at) spans.insert(spans.end(), {10 * at, 8, 0, 0});
        lanes.push_back({{"core", fmt::format("core{}.veccore{}", lane / 12, lane / 4 % 3)},
                         {"pipe", "V"},
                         {"spans", spans},
                         {"spans_end", spans.size() / 4 * 10},
                         {"occupancy", std::vector(256, 400)}});
    }
    return {{"lanes", lanes}, {"slice_cycles", 512}, {"arrows", {0, 8, 1, 10}}, {"critical", {0, 0, 8}}};
}

TEST_CASE_METHOD(Page, "a huge run's page is under 10 MB, and says what it left out") {
    write("helper.h", "\n\nthe third line\n" + fmt::to_string(fmt::join(Words(5000, std::string(399, '<')), "\n")));
    run({SCRIPTED_HOST, "open", "store", "race"});
    report::RunRecord record{json, {}};
    Json launch = json["launches"][0], warning = json["findings"][0];
    launch["cycles"] = 256 * 512;
    launch["profile"]["lines"][0]["file"] = path() / "helper.h";
    warning.update({{"severity", "warning"}, {"message", std::string(1000, '<')}});
    record.report["findings"] = std::vector(3000, warning);
    record.report["findings"].push_back(json["findings"][0]);
    record.report["launches"] = std::vector(4, launch);
    const Json timeline = dense_timeline();
    for (size_t index = 0; index < 4; ++index) record.detailed.push_back({index, launch, timeline});

    std::ostringstream page;
    report::write_page(record, page);
    CHECK(page.str().size() < 10'000'000);
    write(report::kPageName, page.str());
    open();
    CHECK_THAT(text("#verdict"), Contains("1 error, 3,000 warnings"));
    CHECK_THAT(text(".finding"), Contains("two pipes meet"));
    CHECK_THAT(text("#about"), Contains("of 3001 findings") && Contains("less detail") && Contains("file is cut"));
    CHECK_THAT(text("#source"), Contains("the third line"));

    on("canvas", "scrollIntoView()");
    const Json start = on("canvas", "getBoundingClientRect().toJSON()");
    mouse("mouseWheel", {{"x", start["x"].get<double>() + 140}, {"y", start["y"].get<double>() + 50}},
          {{"deltaX", 0}, {"deltaY", -3000}});
    click(patch_of("compute"));
    CHECK_THAT(text("#picked"), Contains("core0.veccore0 V") && Contains("8 cycles"));
    check_console();
}

}  // namespace
}  // namespace davsim::test
