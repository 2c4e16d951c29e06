// Finds copies to and from GM that take longer than their bytes need.
#include "model/base/chip/paths.h"
#include "model/base/settings/path_timing.h"
#include "model/observers/advice/advisers.h"
#include "model/observers/advice/places.h"

namespace davsim::model {
namespace {

struct Waste {
    const isa::Site* site = nullptr;
    const isa::Operation* example = nullptr;
    CriticalPath::Sites sites = {};
    double cycles = 0;
    double in_bursts = 0;  // of those, for the shape of the bursts, and not for the copy's small size
};

// The copies' own part of the critical path, and what they may add to that of others by taking GM from them.
Cycles most_saved_by(const Waste& waste, const CriticalPath& path) {
    return path.of(Cause::Work, waste.sites) + path.of(Cause::Bandwidth);
}

// What the author can change, where the copy is not their own.
std::string remark_on(const Waste& waste) {
    if (!is_in_matmul(waste.site)) return "";
    const bool loads = std::ranges::any_of(waste.example->footprint.reads, [](const isa::Region& region) {
        return region.memory.space == isa::Space::GM;
    });
    return fmt::format(" The copy is `Matmul`'s, and its shape follows the matrix's rows and the tiling's {}.",
                       loads ? "`baseM`, `baseN`, `baseK`, `stepKa` and `stepKb`" : "`baseM` and `baseN`");
}

}  // namespace

Proposals advise_on_copies(const Subject& subject) {
    const Settings& settings = subject.retimer.settings();
    std::map<const isa::Site*, std::string> places;
    std::map<std::string, Waste> wastes;
    for_each_command(subject.script, [&](const Command& command) {
        if (command.operation() == nullptr || !info(command.operation()->work.path).reaches_gm) return;
        const isa::Operation& operation = *command.operation();
        const PathSettings& path = settings.path(operation.work.path);
        const GmTraffic traffic = cold_traffic(operation, settings);
        const double holding = holding_cycles(operation.work, traffic, path, settings);
        const double extra = holding - ideal_cycles(operation.work, settings);
        if (extra < 1) return;
        const auto [place, is_new] = places.try_emplace(command.site);
        // The author can change a library's copies only together, for each direction.
        if (is_new)
            place->second = source_key(own_site(command.site)) + std::to_string(static_cast<int>(operation.work.path));
        Waste& waste = wastes.try_emplace(place->second, Waste{command.site, &operation}).first->second;
        if (is_new) waste.sites.insert(command.site);
        waste.cycles += extra;
        if (holding > least_holding_cycles(traffic, path, settings.gm)) waste.in_bursts += extra;
    });

    std::vector<PathSettings> ideal_paths;
    std::ranges::transform(settings.paths, std::back_inserter(ideal_paths), idealised);
    Proposals proposals;
    for (const auto& entry : wastes) {
        const auto& [place, waste] = entry;
        if (!subject.given.is_worthwhile(static_cast<Cycles>(waste.cycles))) continue;
        if (!subject.given.may_be_worthwhile(most_saved_by(waste, subject.path))) continue;
        const Script changed = with_each_command(subject.script, [&](Command& command) {
            const auto known = places.find(command.site);
            auto* call = std::get_if<OperationCall>(&command.action);
            if (call != nullptr && known != places.end() && known->second == entry.first)
                call->path = &ideal_paths[static_cast<size_t>(call->operation->work.path)];
        });
        const isa::Work& work = waste.example->work;
        const PathSettings& path = settings.path(work.path);
        const GmTraffic traffic = cold_traffic(*waste.example, settings);
        const uint64_t burst = work.bytes / std::max<uint64_t>(1, work.bursts);
        const Cycles saved = subject.given.saved_by(changed);
        const uint64_t line = settings.gm.sector_bytes, request = line * settings.gm.sectors_per_line;
        if (2 * waste.in_bursts < waste.cycles) {
            proposals.push_back(
                {"small-copies", waste.site,
                 fmt::format("Each of these copies moves {} bytes, and takes as long as one of {:.0f}. Join "
                             "them into fewer copies, with bursts if the rows lie apart.",
                             work.bytes, least_holding_cycles(traffic, path, settings.gm) * path.bytes_per_cycle),
                 saved});
        } else if (traffic.bytes == work.bytes) {
            proposals.push_back({"small-copies", waste.site,
                                 fmt::format("This copy's bursts of {} bytes each take a request to GM, which could "
                                             "carry {}. Make them longer.",
                                             burst, request),
                                 saved});
        } else {
            proposals.push_back(
                {burst < line ? "small-copies" : "misaligned-copies", waste.site,
                 fmt::format("This copy's bursts of {0} bytes use only part of the {1}-byte lines of GM that "
                             "they touch. Start and end them on multiples of {1}, or make them longer.",
                             burst, line),
                 saved});
        }
        proposals.back().message += remark_on(waste);
    }
    return proposals;
}

}  // namespace davsim::model
