#include "model/observers/checks/poison.h"

#include <bitset>
#include <cstdlib>
#include <cstring>

#include "model/base/chip/runs.h"
#include "model/observers/checks/run_shape.h"

namespace davsim::model {
namespace {

using isa::Space;

constexpr uint8_t kUnwritten = VectorMarks::kUnwritten, kComputed = VectorMarks::kComputed;
constexpr uint8_t kFirstStray = VectorMarks::kFirstStray, kStrayMarks = VectorMarks::kStrayMarks;
constexpr const char* kScalarCodeReads = "reads those bytes, or what is made of them, into scalar code";
// Stale bytes have the lower marks, so that a result of both kinds counts as unwritten.
constexpr uint8_t kFirstStale = kUnwritten + 1, kFirstOrigin = 24, kUnknownOrigin = kFirstStray - kComputed - 1;

bool is_stale(uint8_t mark) { return mark % kComputed >= kFirstStale && mark % kComputed < kFirstOrigin; }

// From 0 for no mark to 4 for what is computed from unwritten bytes, and 5 for a stray.
int gravity_of(uint8_t mark) {
    if (mark >= kFirstStray) return 5;
    return mark == 0 ? 0 : (is_stale(mark) ? 1 : 3) + mark / kComputed;
}

}  // namespace

// Marks by the byte, for one operation's regions. Untouched pages of a wide region cost nothing.
class Poison::Scratch final : public isa::Memories {
public:
    explicit Scratch(const isa::Footprint& footprint) {
        for (const auto* regions : {&footprint.reads, &footprint.writes}) {
            for (const isa::Region& region : *regions) {
                Window& window = windows_[key_of(region.memory)];
                window.begin = std::min(window.begin, region.address);
                window.end = std::max(window.end, region.address + region.extent());
            }
        }
        for (auto& [key, window] : windows_) {
            window.marks.reset(static_cast<std::byte*>(std::calloc(window.end - window.begin, 1)));
            if (!window.marks) throw std::bad_alloc();
        }
    }

    std::byte* at(isa::Memory memory, uint64_t address) const override {
        const Window& window = windows_.at(key_of(memory));
        return window.marks.get() + (address - window.begin);
    }
    uint8_t* first_of(const isa::Region& region) const {
        return reinterpret_cast<uint8_t*>(at(region.memory, region.address));
    }

private:
    struct Window {
        uint64_t begin = UINT64_MAX, end = 0;
        std::unique_ptr<std::byte, decltype(&std::free)> marks{nullptr, std::free};
    };

    static std::pair<Space, uint8_t> key_of(isa::Memory memory) { return {memory.space, memory.sub_block}; }

    std::map<std::pair<Space, uint8_t>, Window> windows_;
};

Poison::Poison(const CheckContext& context, MarkMap& gm_marks)
    : settings_(context.settings),
      gm_(context.gm),
      gm_marks_(gm_marks),
      findings_(context.findings),
      only_strays_(!context.chosen.uninitialized),
      memories_(size_t{settings_.clusters} * MemoryId::kPerCluster) {}

MarkMap& Poison::marks_of(CoreId core, isa::Memory memory) {
    return memory.space == Space::GM ? gm_marks_ : memories_[MemoryId(core, memory).index];
}

// A block cannot count on what the one before it left.
void Poison::start_block(CoreId core) {
    for (const auto& [space, bytes] : settings_.memory_bytes) {
        if (core.is_cube != (space == Space::UB))
            marks_of(core, {space}).assign(0, bytes, only_strays_ ? 0 : kUnwritten);
    }
}

bool Poison::any_in(CoreId core, const isa::Region& region) {
    const MarkMap& marks = marks_of(core, region.memory);
    if (!marks.any_in(region.address, region.address + region.extent())) return false;
    if (region.extent() == region.bytes) return true;
    bool found = false;
    for_each_run(region, [&](uint64_t at, uint64_t bytes) { found = found || marks.any_in(at, at + bytes); });
    return found;
}

void Poison::operation(PipeId id, const isa::Site* site, const isa::Operation& operation) {
    const isa::Footprint& footprint = operation.touched();
    if (operation.atomic) {
        for (const isa::Region& region : footprint.writes) report_update(id, site, region);
    }
    // What only reads does so for a register, where no mark can follow.
    if (footprint.writes.empty()) {
        for (const isa::Region& region : footprint.reads) scalar_read(id, site, region);
        return;
    }
    if (std::ranges::any_of(footprint.reads, [&](const isa::Region& region) { return any_in(id.core, region); })) {
        if (footprint.writes.front().memory.space != Space::GM) return carry(id, site, operation);
        report_store(id, site, operation);
    }
    if (const auto whole = joined(footprint.writes)) return overwrite(id.core, *whole);
    for (const isa::Region& region : footprint.writes) overwrite(id.core, region);
}

void Poison::overwrite(CoreId core, const isa::Region& region) {
    MarkMap& marks = marks_of(core, region.memory);
    if (region.extent() == region.bytes) return marks.erase(region.address, region.address + region.bytes);
    if (!marks.any_in(region.address, region.address + region.extent())) return;
    for_each_run(region, [&](uint64_t address, uint64_t bytes) { marks.erase(address, address + bytes); });
}

void Poison::carry(PipeId id, const isa::Site* site, const isa::Operation& operation) {
    const Scratch scratch(operation.footprint);
    const isa::Path path = operation.work.path;
    const uint8_t added =
        path == isa::Path::Mmad || path == isa::Path::Sort || path == isa::Path::Merge ? kComputed : 0;
    for (const isa::Region& region : operation.touched().reads) {
        for_each_run(region, [&](uint64_t address, uint64_t bytes) {
            marks_of(id.core, region.memory).for_each(address, address + bytes, [&](auto at, auto end, uint8_t mark) {
                if (mark == kUnwritten) mark = origin(id, site, region.memory.space, at);
                std::memset(scratch.at(region.memory, at), mark | added, end - at);
            });
        });
    }
    operation.move_marks(scratch);
    for (const isa::Region& region : operation.touched().writes) gather(id.core, region, scratch.first_of(region));
}

void Poison::spread(CoreId core, const isa::Region& region, uint8_t* first) {
    std::memset(first, 0, region.bytes);
    marks_of(core, region.memory)
        .for_each(region.address, region.address + region.bytes, [&](uint64_t begin, uint64_t end, uint8_t mark) {
            std::memset(first + (begin - region.address), mark, end - begin);
        });
}

void Poison::gather(CoreId core, const isa::Region& region, const uint8_t* first) {
    MarkMap& marks = marks_of(core, region.memory);
    for_each_run(region, [&](uint64_t address, uint64_t bytes) {
        marks.erase(address, address + bytes);
        const uint8_t* const end = first + (address - region.address) + bytes;
        for (const uint8_t* at = end - bytes; at < end;) {
            const uint8_t* const next = std::find_if(at, end, [&](uint8_t mark) { return mark != *at; });
            if (*at != 0) marks.assign(region.address + (at - first), region.address + (next - first), *at);
            at = next;
        }
    });
}

uint8_t Poison::origin(PipeId id, const isa::Site* site, std::optional<Space> space, uint64_t address) {
    if (const auto known = origin_marks_.find({site, space}); known != origin_marks_.end()) return known->second;
    if (kFirstOrigin + origins_.size() == kUnknownOrigin) return kUnknownOrigin;

    std::string what = "a register that nothing has written";
    if (space == Space::GM) {
        const GlobalMemory::Allocation& holder = *gm_.find(address);
        what =
            fmt::format("GM that neither the host nor a kernel has written, at offset {} of an allocation of {} bytes",
                        address - holder.address, holder.requested);
    } else if (space) {
        what = fmt::format("{} that this block has not written, at {:#x}", name_of(*space), address);
    }
    origins_.push_back({finding_site(id, site, "reads what is unwritten"), site, std::move(what)});
    return origin_marks_[{site, space}] = kFirstOrigin + origins_.size() - 1;
}

void Poison::make_stale(PipeId id, const isa::Site* site, const isa::Region& region) {
    if (only_strays_) return;
    const auto known = std::ranges::find(stale_origins_, site, &Origin::key);
    const auto mark = static_cast<uint8_t>(kFirstStale + (known - stale_origins_.begin()));
    if (known == stale_origins_.end() && mark + 1 < kFirstOrigin) {
        const bool fresh = id.pipe == isa::Pipe::S;
        stale_origins_.push_back({finding_site(id, site, fresh ? "takes the buffer" : "loads less than before"), site,
                                  fresh ? "stale bytes, which a buffer held when its queue handed it out"
                                        : "stale bytes, which an earlier and longer load left behind"});
    }
    MarkMap& marks = marks_of(id.core, region.memory);
    for_each_run(region, [&](uint64_t address, uint64_t bytes) { marks.fill(address, address + bytes, mark); });
}

void Poison::report_store(PipeId id, const isa::Site* site, const isa::Operation& operation) {
    uint8_t worst = 0;
    std::array<uint64_t, 5> totals{};  // by gravity
    uint64_t written = 0;
    Space space{};
    std::bitset<kStrayMarks> strays;
    for (const isa::Region& region : operation.footprint.reads) {
        for_each_run(region, [&](uint64_t address, uint64_t bytes) {
            // The Fixpipe's parameters are not among what it stores.
            const bool is_data = region.memory.space != Space::FixpipeBuffer;
            written += is_data ? bytes : 0;
            marks_of(id.core, region.memory).for_each(address, address + bytes, [&](auto at, auto end, uint8_t mark) {
                if (mark >= kFirstStray) {
                    strays.set(mark - kFirstStray);
                    return;
                }
                totals[gravity_of(mark)] += end - at;
                written -= is_data && !is_stale(mark) ? end - at : 0;
                if (gravity_of(mark) <= gravity_of(worst)) return;
                worst = mark == kUnwritten ? origin(id, site, region.memory.space, at) : mark;
                space = region.memory.space;
            });
        });
    }
    for (uint8_t index = 0; index < kStrayMarks; ++index) {
        if (strays[index])
            report_stray(id, site, kFirstStray + index, "stores those bytes, or what is made of them, to GM");
    }
    if (worst == 0) return;
    const bool computed = worst >= kComputed, all_unwritten = written == 0;
    if (!computed && !all_unwritten && library_.keeps_own_state(site)) return;
    const char* rule = computed ? "computed" : all_unwritten ? "nothing written" : "copied";
    const char* remark = computed        ? ""
                         : all_unwritten ? "; none of the bytes that it stores was written"
                                         : "; this is harmless if they are padding";
    report(rule, computed || all_unwritten ? Severity::Error : Severity::Warning,
           finding_site(id, site, "stores to GM"), site, worst, [&](const std::string& source) {
               return fmt::format("{} stores to GM {} bytes of {} that are {} {}{}", name_of(id.pipe),
                                  totals[gravity_of(worst)], name_of(space), computed ? "computed from" : "a copy of",
                                  source, remark);
           });
}

void Poison::report_update(PipeId id, const isa::Site* site, const isa::Region& region) {
    if (!any_in(id.core, region)) return;
    uint64_t first = UINT64_MAX;
    for_each_run(region, [&](uint64_t address, uint64_t bytes) {
        gm_marks_.for_each(address, address + bytes,
                           [&](uint64_t at, uint64_t, uint8_t) { first = std::min(first, at); });
    });
    report("atomic", Severity::Error, finding_site(id, site, "atomically updates"), site,
           origin(id, site, Space::GM, first), [&](const std::string& source) {
               return fmt::format("{} atomically updates {}; give it a starting value first", name_of(id.pipe), source);
           });
}

void Poison::scalar_read(PipeId id, const isa::Site* site, const isa::Region& region) {
    uint8_t worst = 0;
    marks_of(id.core, region.memory)
        .for_each(region.address, region.address + region.bytes,
                  [&](uint64_t, uint64_t, uint8_t mark) { worst = std::ranges::max(worst, mark, {}, gravity_of); });
    report_scalar_read(id, site, region, worst);
}

void Poison::report_scalar_read(PipeId id, const isa::Site* site, const isa::Region& region, uint8_t mark) {
    if (mark == 0) return;
    if (mark >= kFirstStray) return report_stray(id, site, mark, kScalarCodeReads);
    const bool direct = mark == kUnwritten;
    if (direct) mark = origin(id, site, region.memory.space, region.address);
    report("scalar", Severity::Error, finding_site(id, site, "reads"), site, mark, [&](const std::string& source) {
        if (direct) return "scalar code reads " + source;
        return fmt::format("scalar code reads {}, {} {}",
                           describe_bytes(gm_, region.memory.space, region.address, region.bytes),
                           mark >= kComputed ? "computed from" : "a copy of", source);
    });
}

void Poison::keep(CoreId core, const StrayEffects& effects) {
    for (const auto& [run, mark] : effects.stored)
        marks_of(core, {Space::UB}).assign(run.address, run.address + run.bytes, mark);
    for (const auto& [site, mark] : effects.steering) report_steering(core, site, mark);
    for (const auto& [site, mark] : effects.read_by_scalar_code)
        report_stray({core, isa::Pipe::V}, site, mark, kScalarCodeReads);
}

void Poison::report_steering(CoreId core, const isa::Site* site, uint8_t mark) {
    report_stray({core, isa::Pipe::V}, site, mark, "lets those bytes decide what it accesses");
}

// With more findings held than there are marks, several share one.
void Poison::report_stray(PipeId id, const isa::Site* site, uint8_t mark, const char* harm) {
    for (uint32_t number = mark - kFirstStray; number < findings_.held(); number += kStrayMarks)
        findings_.confirm(number, id, site, harm);
}

void Poison::report(const char* tag, Severity severity, FindingSite end, const isa::Site* site, uint8_t mark,
                    const std::function<std::string(const std::string&)>& message) {
    if (only_strays_) return;
    const bool stale = is_stale(mark);
    const std::vector<Origin>& origins = stale ? stale_origins_ : origins_;
    const size_t index = mark % kComputed - (stale ? kFirstStale : kFirstOrigin);
    const Origin* source = index < origins.size() ? &origins[index] : nullptr;
    findings_.add({stale ? "stale" : tag, site, source != nullptr ? source->key : nullptr}, 1, [&] {
        Finding finding{FindingKind::Uninitialized,
                        stale ? Severity::Warning : severity,  // a kernel may count on what it left there
                        message(source != nullptr ? source->what
                                : stale           ? "stale bytes"
                                                  : "unwritten bytes"),
                        1,
                        {std::move(end)}};
        if (source != nullptr && source->key != site) finding.sites.push_back(source->site);
        return finding;
    });
}

}  // namespace davsim::model
