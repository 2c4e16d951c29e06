#include "tools/diff/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tools/diff/growth.h"
#include "tools/report/table.h"
#include "tools/support/text.h"

namespace davsim::diff {
namespace {

using report::Row;
using support::printable_line;

constexpr size_t kMostLines = 10;

template <typename Key, typename Value>
std::set<Key> keys_of(const std::map<Key, Value>& a, const std::map<Key, Value>& b) {
    std::set<Key> keys;
    for (const auto* map : {&a, &b}) {
        for (const auto& [key, value] : *map) keys.insert(key);
    }
    return keys;
}

template <typename Key, typename Value>
Value value_at(const std::map<Key, Value>& map, const Key& key, const Value& absent = {}) {
    return map.contains(key) ? map.at(key) : absent;
}

Row row_of(const std::string& name, uint64_t a, uint64_t b) {
    return {printable_line(name), std::to_string(a), std::to_string(b), change(a, b)};
}

std::string describe_lines(const KernelMeasures& a, const KernelMeasures& b) {
    if (!a.has_lines || !b.has_lines) {
        return fmt::format("  Lines are not compared, since {} no profile.\n",
                           a.has_lines ? "B has" : (b.has_lines ? "A has" : "A and B have"));
    }
    std::multimap<std::pair<int64_t, int64_t>, Row, std::greater<>> changed;
    for (const SourceLine& where : keys_of(a.lines, b.lines)) {
        const LineMeasures before = value_at(a.lines, where), after = value_at(b.lines, where);
        if (before.critical == after.critical && before.busy == after.busy) continue;
        Row row = row_of(fmt::format("{}:{}", where.first, where.second), before.critical, after.critical);
        row.insert(row.end(),
                   {std::to_string(before.busy), std::to_string(after.busy), change(before.busy, after.busy)});
        changed.emplace(
            std::pair(std::abs(growth(before.critical, after.critical)), std::abs(growth(before.busy, after.busy))),
            row);
    }
    if (changed.empty()) return "  No line has changed.\n";
    std::vector<Row> rows = {{"line", "critical A", "critical B", "change", "busy A", "busy B", "change"}};
    for (const auto& [size, row] : changed) {
        if (rows.size() <= kMostLines) rows.push_back(row);
    }
    std::string text = report::align(rows);
    if (changed.size() > kMostLines) text += fmt::format("  ... and {} more\n", changed.size() - kMostLines);
    return text;
}

std::string describe_kernel(const std::string& name, const KernelMeasures& a, const KernelMeasures& b) {
    std::vector<Row> rows = {{"", "A", "B", "change"}, row_of("cycles", a.cycles, b.cycles)};
    if (a.launches > 1 || b.launches > 1) rows.push_back(row_of("launches", a.launches, b.launches));
    for (const std::string& pipe : keys_of(a.pipes, b.pipes))
        rows.push_back(row_of(pipe + " busy", value_at(a.pipes, pipe), value_at(b.pipes, pipe)));
    return fmt::format("kernel {}\n{}\n{}\n", printable_line(name), report::align(rows), describe_lines(a, b));
}

std::vector<std::string> notes_on(const Measures& a, const Measures& b) {
    std::vector<std::string> notes;
    for (const auto& [side, own, other] : {std::tuple("A", &a, &b), std::tuple("B", &b, &a)}) {
        if (!own->has_timing) notes.push_back(fmt::format("{} skipped timing, so its cycles mean nothing", side));
        if (!own->failure.empty()) notes.push_back(fmt::format("{} {}", side, own->failure));
        for (const auto& [name, kernel] : own->kernels) {
            if (!other->kernels.contains(name))
                notes.push_back(fmt::format("kernel {} is only in {}, with {} cycles", name, side, kernel.cycles));
        }
    }
    std::ranges::move(setup_differences(a, b), std::back_inserter(notes));
    return notes;
}

}  // namespace

std::vector<std::string> setup_differences(const Measures& a, const Measures& b) {
    std::vector<std::string> notes;
    const std::string absent = "absent";
    for (const std::string& key : keys_of(a.figures, b.figures)) {
        const std::string before = value_at(a.figures, key, absent), after = value_at(b.figures, key, absent);
        if (before != after)
            notes.push_back(fmt::format("the configs differ: {} is {} in A and {} in B", key, before, after));
    }
    if (a.davsim_version != b.davsim_version)
        notes.push_back(fmt::format("A is from davsim {} and B from {}", a.davsim_version, b.davsim_version));
    return notes;
}

std::string describe_kernels(const Measures& a, const Measures& b) {
    std::string text;
    for (const auto& [name, kernel] : a.kernels) {
        if (b.kernels.contains(name)) text += describe_kernel(name, kernel, b.kernels.at(name));
    }
    return text;
}

std::string describe_comparison(const Measures& a, const Measures& b) {
    std::string text = describe_kernels(a, b);
    for (const std::string& note : notes_on(a, b)) text += "note: " + printable_line(note) + '\n';
    return text +
           fmt::format("total: {} cycles in A, {} in B, change {}\n", a.cycles, b.cycles, change(a.cycles, b.cycles));
}

std::vector<std::string> regressions(const Measures& a, const Measures& b, double percent) {
    std::vector<std::string> found;
    const auto check = [&](const std::string& what, uint64_t before, uint64_t after) {
        if (grew_past(before, after, percent))
            found.push_back(fmt::format("{} takes {} cycles, past {:g}%", what, change(before, after), percent));
    };
    for (const auto& [name, kernel] : a.kernels) {
        if (b.kernels.contains(name)) check("kernel " + printable_line(name), kernel.cycles, b.kernels.at(name).cycles);
    }
    // Only a new or renamed kernel can slow the whole while none of the others is slower.
    if (found.empty()) check("the whole run", a.cycles, b.cycles);
    return found;
}

}  // namespace davsim::diff
