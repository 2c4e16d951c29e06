// Finds what the launch would gain if its work were spread evenly over all cores. The unit of work is one store of
// results, since what lies between two of them may be a sum that cannot be split.
#include <numeric>

#include "model/observers/advice/advisers.h"
#include "model/observers/advice/places.h"

namespace davsim::model {
namespace {

bool is_store(const Step& step) {
    return step.operation() != nullptr && (step.pipe == isa::Pipe::FIX || step.pipe == isa::Pipe::MTE3);
}

// The steps at which a core's tiles end: those of the store that it makes least often, short of a single one at its
// end.
std::vector<size_t> tile_ends(const Steps& steps) {
    std::map<const isa::Site*, std::vector<size_t>> by_site;
    for (size_t at = 0; at < steps.size(); ++at) {
        if (is_store(steps[at])) by_site[steps[at].site()].push_back(at);
    }
    std::vector<size_t> best;
    for (auto& [site, ends] : by_site) {
        const auto rank = [](const std::vector<size_t>& some) {
            return std::tuple(some.size() > 1, -std::ssize(some), some.empty() ? 0 : some.back());
        };
        if (best.empty() || rank(ends) > rank(best)) best = std::move(ends);
    }
    return best;
}

uint64_t tiles_of(const Script::Block& block) {
    uint64_t fewest = 0;
    for (const Steps& steps : block) {
        if (const uint64_t tiles = tile_ends(steps).size(); tiles > 0)
            fewest = fewest == 0 ? tiles : std::min(fewest, tiles);
    }
    return fewest;
}

// Keeps the sets that follow the last tile, since other cores may wait for them.
Steps first_tiles(const Steps& steps, uint64_t tiles, uint64_t of) {
    const std::vector<size_t> ends = tile_ends(steps);
    if (ends.empty()) return steps;
    const auto is_set = [](const Step& step) {
        const auto* command = std::get_if<Command>(&step.action);
        return command != nullptr && std::holds_alternative<Set>(command->action);
    };
    return {steps.begin(),
            std::find_if_not(steps.begin() + ends[ends.size() * tiles / of - 1] + 1, steps.end(), is_set)};
}

std::optional<uint64_t> gm_address_in(const Step& step) {
    if (step.operation() == nullptr) return std::nullopt;
    std::optional<uint64_t> first;
    step.operation()->footprint.for_each_in(isa::Space::GM, [&](const isa::Region& region, bool /*written*/) {
        if (!first) first = region.address;
    });
    return first;
}

// One block stands in for all, and L2 must see its bytes no more often than the real launch moves them.
void share_as_before(Script::Block& stand_in, const std::vector<Script::Block>& blocks) {
    std::map<uint64_t, uint32_t> moves;
    for (const Script::Block& block : blocks) {
        for (const Steps& steps : block) {
            for (const Step& step : steps) {
                if (const auto address = gm_address_in(step)) ++moves[*address];
            }
        }
    }
    for (Steps& steps : stand_in) {
        for (Step& step : steps) {
            if (const auto address = gm_address_in(step)) step.sharers = moves[*address];
        }
    }
}

}  // namespace

Proposals advise_on_cores(const Subject& subject) {
    const std::vector<Script::Block>& blocks = subject.script.blocks;
    std::vector<uint64_t> tiles;
    std::ranges::transform(blocks, std::back_inserter(tiles), tiles_of);
    const size_t longest = std::ranges::max_element(tiles) - tiles.begin();
    const uint64_t most = tiles[longest], total = std::accumulate(tiles.begin(), tiles.end(), uint64_t{0});
    const uint64_t room = subject.retimer.resident_blocks(), each = (total + room - 1) / room;
    if (each >= most) return {};

    Script even{{{}}};
    bool has_matmul = false;
    for (size_t role = 0; role < kCoresPerCluster; ++role) {
        const Steps& steps = blocks[longest][role];
        even.blocks[0][role] = first_tiles(steps, each, most);
        if (const std::vector<size_t> ends = tile_ends(steps); !ends.empty())
            has_matmul |= is_in_matmul(steps[ends.front()].site());
    }
    share_as_before(even.blocks[0], blocks);
    const uint64_t wanted = (total + each - 1) / each;
    const Cycles saved = subject.given.saved_by(subject.retimer.cycles(even, wanted));
    const std::string_view fields =
        has_matmul ? " `Matmul`'s tiling shares them out by `usedCoreNum`, `singleCoreM` and `singleCoreN`, which "
                     "follow from `SetDim`."
                   : "";
    if (wanted > blocks.size()) {
        return {
            {"idle-cores", nullptr,
             fmt::format("The launch has {} of the {} blocks that the chip runs at once. Spread its {} tiles over {} "
                         "blocks.{}",
                         blocks.size(), room, total, wanted, fields),
             saved}};
    }
    return {{"unbalanced-cores", nullptr,
             fmt::format("Block {} stores {} of the launch's {} tiles while other cores stand idle. Give each of {} "
                         "blocks {}.{}",
                         longest, most, total, wanted, each, fields),
             saved}};
}

}  // namespace davsim::model
