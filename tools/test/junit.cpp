// What JUnit has no attribute for goes into <properties>.
#include "tools/test/junit.h"

#include <fmt/core.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "tools/data/whole_file.h"
#include "tools/support/bad_input.h"
#include "tools/support/text.h"

namespace davsim::suite {
namespace {

using Kind = Outcome::Kind;

void set(pugi::xml_node node, const char* name, const std::string& value) {
    node.append_attribute(name) = support::printable_line(value).c_str();
}

void add_property(pugi::xml_node node, const char* name, const std::string& value) {
    pugi::xml_node list = node.child("properties");
    pugi::xml_node entry = (list ? list : node.append_child("properties")).append_child("property");
    set(entry, "name", name);
    set(entry, "value", value);
}

void add_property(pugi::xml_node node, const char* name, uint64_t value) {
    add_property(node, name, std::to_string(value));
}

pugi::xml_attribute property(pugi::xml_node node, const char* name) {
    return node.child("properties").find_child_by_attribute("name", name).attribute("value");
}

struct Totals {
    size_t tests = 0, failures = 0, errors = 0;
    double seconds = 0;

    void add(const Outcome& outcome) {
        ++tests;
        failures += outcome.kind == Kind::Failed ? 1 : 0;
        errors += outcome.kind == Kind::Error ? 1 : 0;
        seconds += outcome.seconds;
    }

    void write(pugi::xml_node node) const {
        set(node, "tests", std::to_string(tests));
        set(node, "failures", std::to_string(failures));
        set(node, "errors", std::to_string(errors));
        set(node, "time", fmt::format("{:.3f}", seconds));
    }
};

void write_caveats(pugi::xml_node node, const Caveats& caveats) {
    if (caveats.warnings > 0) add_property(node, "warnings", caveats.warnings);
    if (caveats.checks_off > 0) add_property(node, "checks_off", caveats.checks_off);
    if (caveats.all_checks_off) add_property(node, "all_checks_off", 1);
    if (caveats.compares_nothing) add_property(node, "compares_nothing", 1);
}

Caveats read_caveats(pugi::xml_node node) {
    return {property(node, "warnings").as_ullong(), property(node, "checks_off").as_ullong(),
            property(node, "all_checks_off").as_bool(), property(node, "compares_nothing").as_bool()};
}

void write_chip(pugi::xml_node node, const Chip& chip) {
    if (!chip.config.empty()) add_property(node, "config", chip.config);
    for (const std::string& figure : chip.overrides) add_property(node, "set", figure);
}

Chip read_chip(pugi::xml_node node) {
    Chip chip{property(node, "config").value(), {}};
    for (const pugi::xml_node entry : node.child("properties")) {
        if (entry.attribute("name").value() == std::string_view("set"))
            chip.overrides.emplace_back(entry.attribute("value").value());
    }
    return chip;
}

void write_outcome(pugi::xml_node node, const Outcome& outcome) {
    set(node, "classname", outcome.file);
    set(node, "name", outcome.name);
    set(node, "time", fmt::format("{:.3f}", outcome.seconds));
    if (outcome.cycles) add_property(node, "cycles", *outcome.cycles);
    if (outcome.skips_timing) add_property(node, "skips_timing", 1);
    write_caveats(node, outcome.caveats);
    const char* tag = outcome.kind == Kind::Passed ? "system-out" : outcome.kind == Kind::Failed ? "failure" : "error";
    pugi::xml_node body = node.append_child(tag);
    if (outcome.kind != Kind::Passed) set(body, "message", outcome.reason);
    body.text() = support::printable(outcome.output).c_str();
}

Outcome read_outcome(pugi::xml_node node) {
    const pugi::xml_node failure = node.child("failure"), error = node.child("error");
    const pugi::xml_node body = failure ? failure : error ? error : node.child("system-out");
    const pugi::xml_attribute cycles = property(node, "cycles");
    return {.file = node.attribute("classname").value(),
            .name = node.attribute("name").value(),
            .kind = failure ? Kind::Failed
                    : error ? Kind::Error
                            : Kind::Passed,
            .reason = body.attribute("message").value(),
            .output = body.text().get(),
            .seconds = node.attribute("time").as_double(),
            .cycles = cycles ? std::optional<uint64_t>(cycles.as_ullong()) : std::nullopt,
            .caveats = read_caveats(node),
            .skips_timing = property(node, "skips_timing").as_bool()};
}

std::vector<ShardResults> read_junit(const std::string& file) {
    if (!std::filesystem::is_regular_file(file)) throw BadInput(file + ": no such file; expected a shard's JUnit file");
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_file(file.c_str()); !parsed)
        throw BadInput(fmt::format("{}: cannot read it as XML: {}", file, parsed.description()));

    const std::string foreign = file + ": expected a file that `davsim test --junit` wrote";
    std::vector<ShardResults> shards;
    for (const pugi::xml_node node : document.child("testsuites").children("testsuite")) {
        const Shard shard{property(node, "shard").as_ullong(), property(node, "shards").as_ullong()};
        if (shard.index == 0 || shard.index > shard.count) throw BadInput(foreign);
        shards.push_back({shard, property(node, "suite_size").as_ullong(), {}, read_chip(node)});
        for (const pugi::xml_node test : node.children("testcase"))
            shards.back().outcomes.push_back(read_outcome(test));
    }
    if (shards.empty()) throw BadInput(foreign);
    return shards;
}

}  // namespace

void write_junit(const std::filesystem::path& file, const std::vector<ShardResults>& shards) {
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("testsuites");
    Totals all;
    for (const auto& [shard, suite_size, outcomes, chip] : shards) {
        pugi::xml_node node = root.append_child("testsuite");
        set(node, "name", shard.count == 1 ? "davsim" : fmt::format("davsim {}/{}", shard.index, shard.count));
        add_property(node, "shard", shard.index);
        add_property(node, "shards", shard.count);
        add_property(node, "suite_size", suite_size);
        write_chip(node, chip);
        Totals totals;
        for (const Outcome& outcome : outcomes) {
            write_outcome(node.append_child("testcase"), outcome);
            totals.add(outcome);
            all.add(outcome);
        }
        totals.write(node);
    }
    all.write(root);
    std::ostringstream text;
    document.save(text, "  ");
    data::write_whole_file(file, {text.view()});
}

std::vector<ShardResults> merge_junit(const std::vector<std::string>& files) {
    std::map<size_t, ShardResults> by_index;
    for (const std::string& file : files) {
        for (ShardResults& results : read_junit(file)) {
            const Shard shard = results.shard;
            const ShardResults& other = by_index.empty() ? results : by_index.begin()->second;
            if (shard.count != other.shard.count || results.suite_size != other.suite_size) {
                throw BadInput(
                    fmt::format("{}: it is from a run of {} tests in {} shards, but {} is from one of {} in {}", file,
                                results.suite_size, shard.count, files[0], other.suite_size, other.shard.count));
            }
            if (!by_index.emplace(shard.index, std::move(results)).second)
                throw BadInput(fmt::format("{}: shard {}/{} is given twice", file, shard.index, shard.count));
        }
    }
    std::vector<ShardResults> shards;
    const size_t count = by_index.begin()->second.shard.count;
    for (size_t index = 1; index <= count; ++index) {
        if (!by_index.contains(index))
            throw BadInput(fmt::format("the results of shard {}/{} are missing", index, count));
        shards.push_back(std::move(by_index[index]));
    }
    return shards;
}

}  // namespace davsim::suite
