// The ends of a trace: inputs, and bytes that nothing had written when they were read.
#include <set>

#include "model/base/events/command.h"
#include "model/observers/origins/walk.h"

namespace davsim::model::origins {
namespace {

struct End {
    CoreId core;  // that read it
    isa::Place place;
    uint64_t bytes;
    Want want;
};

// A write that may have been meant for bytes that were read without it.
struct Miss {
    size_t effect;
    const isa::Site* site;
    uint64_t address, bytes;
    uint64_t gap;
};

class MissFinder {
public:
    MissFinder(const Walk& walk, const End& end) {
        const MemoryId own(end.core, end.place.memory);
        const uint64_t first = end.place.address, last = first + end.bytes;
        for (size_t index = 0; index < walk.history.effects().size(); ++index) {
            const Effect& effect = walk.history.effects()[index];
            effect.for_each_write([&](isa::Memory memory, uint64_t address, uint64_t bytes, const isa::Site* site) {
                if (MemoryId(effect.pipe.core, memory).index != own.index) return;
                if (address < last && first < address + bytes) {
                    if (!late && index > end.want.read_at) late = {index, site, address, bytes, 0};
                    return;
                }
                // Of two that are as near, one that stops short is likelier.
                const uint64_t gap = address < first ? 2 * (first - address - bytes) : 2 * (address - last) + 1;
                const bool is_candidate =
                    own.is_gm() ? &walk.tensors.at(address) == &walk.tensors.at(first) : index < end.want.read_at;
                if (is_candidate && (!near || gap <= near->gap)) near = {index, site, address, bytes, gap};
            });
        }
    }

    std::optional<Miss> late, near;
};

class Ends {
public:
    Ends(Walk& walk, ValueTrace& trace) : walk_(walk), trace_(trace) {}

    void describe() {
        std::map<std::string, std::vector<End>> inputs;
        for (const auto& [id, sought] : walk_.sought) {
            sought.wants.for_each(0, UINT64_MAX, [&](uint64_t first, uint64_t last, const std::optional<Want>& want) {
                const CoreId reader = want->reader ? walk_.history.effects()[want->read_at].pipe.core : sought.core;
                const bool in_gm = sought.memory.space == isa::Space::GM;
                const End end{in_gm ? reader : sought.core, {sought.memory, first}, last - first, *want};
                const bool is_input = in_gm && want->reader && walk_.tensors.at(first).is_input;
                if (is_input) inputs[walk_.tensors.at(first).name].push_back(end);
                // Each search reads the whole history.
                if (searched_.emplace(want->reader, is_input).second)
                    is_input ? check_input(end) : explain_unwritten(end);
            });
        }
        for (const auto& [name, ends] : inputs) describe_input(ends);
    }

private:
    void point_at(const Miss& miss, const End& end, std::string alert) {
        const Effect& effect = walk_.history.effects()[miss.effect];
        const auto* call = std::get_if<OperationEffect>(&effect.what);
        const isa::Type type = walk_.type_at(end.place, end.want.type);
        const isa::Place first{end.place.memory, miss.address};
        const std::string last =
            walk_.name_of(first + (miss.bytes - std::min<uint64_t>(miss.bytes, isa::bytes_of(type))), type);
        const std::string range = walk_.name_of(first, type) + (miss.bytes > isa::bytes_of(type) ? " to " + last : "");
        walk_.steps.alert(
            walk_.steps.add_aside(effect, miss.site, std::string(call != nullptr ? call->mnemonic : "store"),
                                  "writes " + range),
            std::move(alert));
    }

    std::string name_of(const End& end) const { return walk_.name_of(end.place, end.want.type); }

    // A kernel may well update its input in place, but from another core only atomically.
    void check_input(const End& end) {
        const std::optional<Miss> late = MissFinder(walk_, end).late;
        if (!late) return;
        if (const Effect& write = walk_.history.effects()[late->effect];
            write.pipe.core != end.core && !write.is_atomic())
            point_at(*late, end,
                     fmt::format("it writes {} only after {} has read that", name_of(end), end.core.name()));
    }

    void explain_unwritten(const End& end) {
        if (end.want.reader) {
            walk_.steps.alert(*end.want.reader, fmt::format("nothing had written {}", name_of(end)));
        } else {
            trace_.notes.emplace_back("The launch does not write it.");
        }
        if (end.want.passed_over) return;
        const MissFinder misses(walk_, end);
        if (misses.late)
            point_at(*misses.late, end, fmt::format("it writes {} only after that was read", name_of(end)));
        if (misses.near) point_at(*misses.near, end, fmt::format("this write comes nearest to {}", name_of(end)));
    }

    void describe_input(std::span<const End> ends) {
        constexpr size_t kMostListed = 4;
        const isa::Type type = walk_.type_at(ends.front().place, ends.front().want.type);
        const uint64_t size = isa::bytes_of(type);
        const auto assignment = [&](uint64_t address) {
            const isa::Place place{{isa::Space::GM}, address};
            return fmt::format("{} = {}", walk_.name_of(place, type), walk_.element_at({}, place, type).text());
        };
        std::vector<uint64_t> listed;
        std::optional<uint64_t> last, odd;
        uint64_t count = 0;
        for (const End& end : ends) {
            for (uint64_t at = end.place.address - end.place.address % size; at < end.place.address + end.bytes;
                 at += size) {
                if (std::exchange(last, at) == at) continue;
                if (++count <= kMostListed) listed.push_back(at);
                if (!odd && !walk_.element_at({}, {{isa::Space::GM}, at}, type).is_finite()) odd = at;
            }
        }
        if (odd) trace_.notes.push_back(fmt::format("An input is not finite: {}.", assignment(*odd)));
        if (count <= kMostListed) {
            std::ranges::transform(listed, std::back_inserter(trace_.inputs), assignment);
            return;
        }
        trace_.inputs.push_back(fmt::format("{} to {}, {} elements", walk_.tensors.name_of(listed.front(), type),
                                            walk_.tensors.name_of(last.value_or(0), type, isa::is_nibble(type)),
                                            count * (isa::is_nibble(type) ? 2 : 1)));
    }

    Walk& walk_;
    ValueTrace& trace_;
    std::set<std::pair<std::optional<Steps::Id>, bool>> searched_;
};

}  // namespace

void describe_ends(Walk& walk, ValueTrace& trace) { Ends(walk, trace).describe(); }

}  // namespace davsim::model::origins
