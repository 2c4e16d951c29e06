#include "model/hardware/common/deadlock.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace davsim::model {
namespace {

using Chain = std::vector<const Blockage*>;

// A pipe that is idle has not been given the set, so it waits for S in turn.
const Blockage* blocker_of(const Blockage& blocked, const std::vector<Blockage>& all) {
    if (!blocked.awaited) return nullptr;
    const PipeId awaited = *blocked.awaited;
    for (const isa::Pipe pipe : {awaited.pipe, isa::Pipe::S}) {
        const auto found = std::ranges::find_if(all, [&](const Blockage& other) {
            return other.id.core.index() == awaited.core.index() && (pipe == isa::Pipe::All || other.id.pipe == pipe);
        });
        if (found != all.end()) return &*found;
    }
    return nullptr;
}

std::string dead_end(const Blockage& last) {
    std::string why = last.cause;
    if (last.awaited && last.awaited->pipe == isa::Pipe::All) {
        why = last.awaited->core.name() + " has already exited";
    } else if (last.awaited) {
        why = fmt::format("the kernel gives {} nothing more to do", name_of(last.awaited->pipe));
    }
    return fmt::format("a wait can never end: {} {}, and {}", name_of(last.id.pipe), last.note, why);
}

std::string circle(const Chain& chain) {
    const bool one_core = std::ranges::all_of(
        chain, [&](const Blockage* link) { return link->id.core.index() == chain.front()->id.core.index(); });
    std::vector<std::string> names;
    for (const Blockage* link : chain) {
        names.push_back(fmt::format("{}{}", name_of(link->id.pipe), one_core ? "" : " of " + link->id.core.name()));
    }
    return fmt::format("pipes wait for one another in a circle, {} -> {}: {} {}", fmt::join(names, " -> "),
                       names.front(), names.front(), chain.front()->note);
}

}  // namespace

Finding describe_deadlock(const std::vector<Blockage>& blockages) {
    Chain chain;
    const Blockage* next = &blockages.front();
    for (; next != nullptr && std::ranges::count(chain, next) == 0; next = blocker_of(*next, blockages)) {
        chain.push_back(next);
    }
    // What is left is the cause: the circle, or the last wait. The others only stand behind it.
    chain.erase(chain.begin(), next != nullptr ? std::ranges::find(chain, next) : chain.end() - 1);

    Finding finding = finding_of(
        isa::Fault(isa::FaultKind::Deadlock, next != nullptr ? circle(chain) : dead_end(*chain.front())), {});
    const size_t causes = chain.size();
    std::set<uint32_t> cores;
    for (const Blockage& blockage : blockages) {
        cores.insert(blockage.id.core.index());
        chain.push_back(&blockage);
    }
    // Cores that run the same code are mostly stuck alike, and one stands for them all.
    std::set<std::pair<isa::Pipe, std::string>> listed;
    for (size_t index = 0; index < chain.size(); ++index) {
        const Blockage& blockage = *chain[index];
        if (listed.emplace(blockage.id.pipe, source_key(blockage.site)).second || index < causes) {
            finding.sites.push_back(finding_site(blockage.id, blockage.site, blockage.note));
        }
    }
    if (cores.size() > 1) finding.message += fmt::format("; {} cores are stuck", cores.size());
    return finding;
}

}  // namespace davsim::model
