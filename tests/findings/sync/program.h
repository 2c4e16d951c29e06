// For tests that run a program on the model and look at its findings.
#pragma once

#include <array>
#include <catch2/catch.hpp>
#include <set>

#include "model/hardware/scalar/processor.h"
#include "tests/model/bench.h"

namespace davsim::test {

// What follows is issued from this line.
inline void line(uint32_t number) {
    static const auto sites = [] {
        std::array<isa::Site, 10> all{};
        for (uint32_t each = 0; each < all.size(); ++each) all[each] = {"program.cpp", "program", nullptr, each, 1};
        return all;
    }();
    Bench::go_to(&sites.at(number));
}

// Each finding as its severity, its kind and its lines, such as "error race 1 2".
using Verdicts = std::multiset<std::string>;

inline Verdicts verdicts(const model::LaunchReport& report) {
    Verdicts all;
    for (const model::Finding& finding : report.findings) {
        UNSCOPED_INFO(finding.message);
        std::set<uint32_t> lines;
        for (const model::FindingSite& site : finding.sites) lines.insert(site.frames.at(0).line);
        std::string text = fmt::format("{} {}", name_of(finding.severity), name_of(finding.kind));
        for (const uint32_t number : lines) text += fmt::format(" {}", number);
        all.insert(text);
    }
    return all;
}

inline model::LoadStoreUnit& scalar_unit() {
    Bench::work(0);
    return model::Processor::current()->loads_and_stores();
}

inline model::ScalarAddress in_gm(const Bench& bench, uint64_t offset) {
    return {isa::Space::GM, reinterpret_cast<uint64_t>(bench.gm() + offset)};
}

}  // namespace davsim::test
