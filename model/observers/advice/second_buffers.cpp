#include "model/observers/advice/second_buffers.h"

#include <fmt/format.h>

#include "model/observers/advice/places.h"

namespace davsim::model {
namespace {

const isa::Site* filler_of(const Race& race) {
    return (race.later.kind == AccessKind::Write ? race.later : race.earlier).site;
}

// Empty for a memory whose buffers the tiling does not count.
std::string_view matmul_setting_for(isa::Space space) {
    switch (space) {
        case isa::Space::L0A: return "`dbL0A` to 2";
        case isa::Space::L0B: return "`dbL0B` to 2";
        case isa::Space::L0C: return "`dbL0C` to 2";
        case isa::Space::L1: return "`depthA1` and `depthB1` to twice what one load brings";
        default: return "";
    }
}

// The lines that give one buffer to a queue that the kernel goes on to use several times.
std::vector<const isa::Site*> single_queues_in(const Script& script) {
    std::vector<const isa::Site*> sites;
    std::set<std::string> lines;
    for (const NamedBuffers& each : script.buffers) {
        if (each.sizes.queue_buffers == 1 && each.allocations > 1 && lines.insert(line_key(each.site)).second)
            sites.push_back(each.site);
    }
    return sites;
}

}  // namespace

Proposal second_buffers_for(std::span<const Reuse> reuses, const Script& script, Cycles saved) {
    constexpr const char* kKind = "single-buffering";
    const isa::Site* matmul = nullptr;
    std::set<std::string_view> settings;
    std::vector<const Reuse*> by_hand;
    bool has_queues = false;
    for (const Reuse& reuse : reuses) {
        if (is_in_matmul(reuse.wait) && !matmul_setting_for(reuse.races.front().space).empty()) {
            matmul = filler_of(reuse.races.front());
            for (const Race& race : reuse.races) settings.insert(matmul_setting_for(race.space));
            settings.erase("");
        } else if (library_call(reuse.wait) == "AllocTensor") {
            has_queues = true;
        } else {
            by_hand.push_back(&reuse);
        }
    }
    const std::vector<const isa::Site*> queues =
        has_queues ? single_queues_in(script) : std::vector<const isa::Site*>();

    if (matmul != nullptr) {
        return {kKind, matmul,
                fmt::format("`Matmul` fills a buffer only once its reader is done with it, so the pipes take turns. In "
                            "its tiling, set {}, with base blocks small enough for that.{}",
                            fmt::join(settings, " and "),
                            by_hand.empty() && !has_queues ? "" : " Use two of each of the kernel's own buffers too."),
                saved};
    }
    if (!queues.empty()) {
        std::vector<std::string> others;
        for (const isa::Site* other : std::span(queues).subspan(1))
            others.push_back(name_of_line(other, queues.front()));
        return {kKind, queues.front(),
                fmt::format("This queue has one buffer, which is filled only once its reader is done with it, so the "
                            "pipes take turns. Give it two{}{}.{}",
                            others.empty() ? "" : ", and likewise at ", fmt::join(others, " and "),
                            by_hand.empty() ? "" : " Use two of each buffer that flags guard too."),
                saved, Proposal::For::AllCallers};
    }
    const Race& race = (by_hand.empty() ? reuses.front() : *by_hand.front()).races.front();
    return {kKind, filler_of(race),
            fmt::format("This fills a buffer in {} only once its reader is done with it, so the pipes take turns. Use "
                        "two of each buffer alternately, each with its own flags.",
                        name_of(race.space)),
            saved};
}

}  // namespace davsim::model
