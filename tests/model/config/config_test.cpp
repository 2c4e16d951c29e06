// Config files and --set options: how they layer, and what is said about bad ones.
#include "model/base/config/config.h"

#include <catch2/catch.hpp>

#include "tests/support/command.h"

using Catch::Contains;
using davsim::model::Config;
using davsim::model::ConfigError;

namespace {

class Configs {
public:
    Configs() {
        folder.write("bundled/parts/vector-unit.toml", R"([vector]
units = { value = 2, unit = "units", basis = "documented" }
vadd.latency = { value = 7, unit = "cycles", basis = "measured" }
)");
        folder.write("bundled/ascend950pr.toml", R"(extends = "parts/vector-unit"
[mte2]
latency = { value = 300, unit = "cycles", basis = "fitted", source = "a copy benchmark" }
bytes_per_cycle = { value = 128, unit = "bytes/cycle", basis = "guessed" }
ordered = { value = true, basis = "documented" }
policy = { value = "oldest", basis = "chosen" }
)");
        folder.write("bundled/wide.toml", "extends = 'ascend950pr'\nvector.units = 4\nextra = 1\n");
    }

    Config load(const std::string& name, const std::vector<std::string>& overrides = {}) const {
        return Config::load(folder.path() / "bundled", name, overrides);
    }
    Config with_file(std::string_view text) const { return load(folder.write("my.toml", text)); }
    Config with_option(const std::string& option) const { return load("ascend950pr", {option}); }

    davsim::test::ScratchFolder folder;
};

int64_t latency(const Config& config) { return config.integer("mte2.latency", 0, INT64_MAX); }

}  // namespace

TEST_CASE_METHOD(Configs, "a bundled config flattens to dotted keys and keeps each figure's notes") {
    const Config config = load("ascend950pr");
    CHECK(config.name() == "ascend950pr");
    CHECK(config.figures().size() == 6);
    CHECK(config.integer("vector.vadd.latency", 7, 7) == 7);
    CHECK(config.number("mte2.bytes_per_cycle", 1, 1000) == 128.0);
    CHECK(config.flag("mte2.ordered"));
    CHECK(config.choice("mte2.policy", {"newest", "oldest"}) == "oldest");

    const Config::Figure& figure = config.figures().at("mte2.latency");
    CHECK(figure.unit == "cycles");
    CHECK(figure.basis == "fitted");
    CHECK(figure.source == "a copy benchmark");
    CHECK_THAT(figure.origin, Catch::EndsWith("ascend950pr.toml:3"));
}

TEST_CASE_METHOD(Configs, "keys that have been retired still have their effect") {
    folder.write("bundled/parts/vector-unit.toml", "vector.dispatch.width = 5\nvector.registers.usable_vectors = 56");
    const auto width = [](const Config& config) { return config.integer("vector.dispatch.width", 0, 99); };
    CHECK(width(with_option("vector.dispatch.decode_window=2")) == 2);
    CHECK(width(with_option("vector.dispatch.decode_window=6")) == 5);
    CHECK(width(with_file("[vector.dispatch]\ndecode_window = { value = 7, unit = 'instructions' }\nwidth = 8")) == 7);

    const auto usable = [](const Config& config) { return config.integer("vector.registers.usable_vectors", 0, 99); };
    CHECK(usable(with_option("vector.registers.vectors=80")) == 68);
    CHECK(usable(with_option("vector.registers.stale_vectors=0")) == 68);
    CHECK(usable(with_option("vector.registers.vectors=1")) == 0);
    const std::string both = folder.write("both.toml", "[vector.registers]\nvectors = 9\nstale_vectors = 8");
    CHECK(usable(load(both)) == 1);
    CHECK(usable(load(both, {"vector.registers.usable_vectors=40"})) == 40);
    CHECK_FALSE(load(both).figures().contains("vector.registers.vectors"));

    folder.write("bundled/parts/vector-unit.toml", "vector.dispatch.width = 5\nrun.host_threads = 7");
    const auto threads = [](const Config& config) { return config.integer("run.host_threads", 0, 99); };
    CHECK(threads(with_option("run.second_thread=false")) == 1);
    CHECK(threads(with_file("[run]\nsecond_thread = { value = true, unit = 'switch' }")) == 0);
    CHECK_THROWS_WITH(with_option("run.second_thread=2"), Contains("true or false"));

    const std::string bad = GENERATE("0", "1.5", "many", "5000");
    CHECK_THROWS_WITH(with_option("vector.dispatch.decode_window=" + bad), Contains("a whole number from 1 to 4096"));
}

TEST_CASE_METHOD(Configs, "a user's file extends the default, and its value no longer claims the old basis") {
    const Config config = with_file("[mte2]\nlatency = 9\n");
    CHECK(latency(config) == 9);
    CHECK(config.integer("vector.units", 1, 9) == 2);
    const Config::Figure& figure = config.figures().at("mte2.latency");
    CHECK(figure.unit == "cycles");
    CHECK(figure.basis == "chosen");
    CHECK(figure.source.empty());
    CHECK_THAT(figure.origin, Catch::EndsWith("my.toml:2"));

    CHECK(with_file("mte2.latency = { value = 9, basis = 'measured' }").figures().at("mte2.latency").basis ==
          "measured");
}

TEST_CASE_METHOD(Configs, "bases apply in order, from the extending file's folder, and once each") {
    folder.write("sub/slow.toml", "mte2.latency = 1\nmte2.ordered = false\n");
    folder.write("sub/slower.toml", "extends = 'ascend950pr'\nmte2.latency = 2\n");
    folder.write("sub/both.toml", "extends = ['slow.toml', 'slower.toml']\n");
    const Config config = with_file("extends = ['wide', 'sub/both.toml']");
    CHECK(latency(config) == 2);
    CHECK_FALSE(config.flag("mte2.ordered"));
    CHECK(config.integer("vector.units", 1, 9) == 4);
}

TEST_CASE_METHOD(Configs, "a cycle of bases is refused") {
    folder.write("other.toml", "\nextends = 'my.toml'");
    CHECK_THROWS_WITH(with_file("extends = 'other.toml'"), Contains("other.toml:2") && Contains("extending itself"));
    CHECK_THROWS_WITH(with_file("extends = './my.toml'"), Contains("extending itself"));
}

TEST_CASE_METHOD(Configs, "a bundled file may introduce keys however it is reached") {
    CHECK(load(folder.path() / "bundled/wide.toml").integer("extra", 1, 1) == 1);

    const auto source = folder.write("source/linked.toml", "extends = 'ascend950pr'\nnovel = 5\n");
    CHECK_THROWS_AS(load(source), ConfigError);
    std::filesystem::create_symlink(source, folder.path() / "bundled/linked.toml");
    CHECK(load("linked").integer("novel", 5, 5) == 5);
    CHECK(load(source).integer("novel", 5, 5) == 5);
}

TEST_CASE_METHOD(Configs, "a slip in a file is refused with its line") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"mte2.latancy = 1", "unknown key 'mte2.latancy'; the nearest known key is 'mte2.latency'"},
        {"units = 1", "the nearest known key is 'vector.units'"},
        {"mte2.latency = '7'", "'mte2.latency' must be a number (cycles), not a string"},
        {"mte2.ordered = 1", "must be true or false, not a number"},
        {"mte2.latency = [1]", "must be a number, a string, true or false"},
        {"mte2.latency = { value = 7, unit = 'ns' }", "the unit of 'mte2.latency' is 'cycles', not 'ns'"},
        {"mte2.latency = { value = 7, unit = 1 }", "the unit of 'mte2.latency' must be a string"},
        {"mte2.latency = { value = 7, units = 'ns' }", "has a field 'units'"},
        {"mte2.latency = { value = 7, basis = 'hunch' }", "must be one of documented, measured"},
        {"mte2.latency = 7,5", "Error while parsing"},
        {"extends = 7", "'extends' must be"},
        {"extends = 'gone.toml'", "gone.toml': No such file"},
        {"extends = 'ascend910'", "the bundled ones are: ascend950pr, wide"},
    }));
    CHECK_THROWS_WITH(with_file("# a comment\n" + text), Contains("my.toml:2: ") && Contains(message));
}

TEST_CASE_METHOD(Configs, "what is no config is refused with the reason") {
    CHECK_THROWS_WITH(load("ascend950"), Contains("'ascend950'") && Contains("ascend950pr, wide"));
    CHECK_THROWS_WITH(load("gone.toml"), Contains("gone.toml") && Contains("No such file"));
    CHECK_THROWS_WITH(load(folder.path()), Contains("Is a directory"));
    CHECK_THROWS_WITH(load("/dev/zero"), Contains("no regular file"));
    CHECK_THROWS_WITH(with_file(std::string((1 << 20) + 1, '#')), Contains("at most 1048576"));
    CHECK(latency(with_file(std::string(1 << 20, '#'))) == 300);
}

TEST_CASE_METHOD(Configs, "a file saved on Windows, in a folder with a Chinese name, reads like any other") {
    folder.write("我的 配置/基础 一.toml", "\xEF\xBB\xBF[mte2] # 搬运\r\nlatency = 11\r\n");
    CHECK(latency(load(folder.write("我的 配置/芯片.toml",
                                    "\xEF\xBB\xBF"
                                    "extends = '基础 一.toml'\r\n"))) == 11);
}

TEST_CASE_METHOD(Configs, "options take TOML values or bare strings, and the last one wins") {
    CHECK(latency(load("ascend950pr", {"mte2.latency=1", "mte2.latency = 1_000"})) == 1000);
    CHECK(latency(with_option("mte2.latency=0x10")) == 16);
    CHECK(latency(with_option("mte2.latency=1e12")) == 1'000'000'000'000);
    CHECK(with_option("mte2.bytes_per_cycle=64.5").number("mte2.bytes_per_cycle", 1, 99) == 64.5);
    CHECK_FALSE(with_option("mte2.ordered=false").flag("mte2.ordered"));
    CHECK(with_option("mte2.policy=newest").choice("mte2.policy", {"newest"}) == "newest");
    CHECK(with_option("mte2.policy=\"newest\"").choice("mte2.policy", {"newest"}) == "newest");
}

TEST_CASE_METHOD(Configs, "a slip in an option is refused with the option") {
    const auto [option, message] = GENERATE(table<std::string, std::string>({
        {"mte2.latency", "expected KEY=VALUE"},
        {"mte2.latency=", "must be a number"},
        {"mte2.latency=7 cycles", "must be a number"},
        {"mte.latency=7", "the nearest known key is 'mte2.latency'"},
        {"mte2.ordered=yes", "must be true or false"},
    }));
    CHECK_THROWS_WITH(with_option(option), Catch::StartsWith("--set " + option + ": ") && Contains(message));
}

TEST_CASE_METHOD(Configs, "a figure that is absent or out of range is an error, never a default") {
    const Config config = load("ascend950pr");
    CHECK_THROWS_WITH(config.integer("mte3.latency", 0, 9), Contains("lacks the figure 'mte3.latency'"));
    CHECK_THROWS_WITH(config.integer("mte2.latency", 0, 299), Contains("toml:3") && Contains("0 to 299, not 300"));
    CHECK_THROWS_AS(config.integer("mte2.latency", 301, 999), ConfigError);
    CHECK_THROWS_AS(config.number("mte2.ordered", 0, 1), ConfigError);
    CHECK_THROWS_AS(config.flag("mte2.latency"), ConfigError);
    CHECK_THROWS_WITH(config.choice("mte2.policy", {"a", "b"}), Contains("one of a, b, not oldest"));
    CHECK_THROWS_WITH(latency(with_option("mte2.latency=2.5")), Contains("a whole number"));
    CHECK_THROWS_AS(latency(with_option("mte2.latency=1e30")), ConfigError);
    CHECK_THROWS_AS(with_option("mte2.latency=nan").number("mte2.latency", 0, 9), ConfigError);
}
