#include "model/checks/cached_lines.h"

#include "model/checks/places.h"

namespace davsim::model {

template <typename Visit>
void CachedLines::for_each_copy(uint64_t address, uint64_t bytes, Visit visit) {
    for (auto entry = copies_.lower_bound({address / line_bytes_, 0});
         entry != copies_.end() && entry->first.first * line_bytes_ < address + bytes; ++entry) {
        const uint32_t core = entry->first.second;
        if (entry->second.generation == generations_[core]) visit(core, entry->second);
    }
}

CachedLines::Copy& CachedLines::bring_in(uint32_t core, uint64_t line) {
    const Copy fresh{generations_[core]};
    Copy& copy = copies_.try_emplace({line, core}, fresh).first->second;
    if (copy.generation != fresh.generation) copy = fresh;
    return copy;
}

void CachedLines::load(CoreId core, uint64_t address, uint64_t bytes) {
    for (uint64_t line = address / line_bytes_; line * line_bytes_ < address + bytes; ++line)
        bring_in(core.index(), line);
}

void CachedLines::store(CoreId core, const isa::Site* site, uint64_t address, uint64_t bytes) {
    for_each_copy(address, bytes, [&](uint32_t other, const Copy& copy) {
        if (other == core.index() || copy.store == nullptr) return;
        warn("shared line", {{CoreId::at(other), isa::Pipe::S}, copy.store}, {{core, isa::Pipe::S}, site}, [&] {
            return fmt::format(
                "scalar code stores {}, in a cache line that another core stores to as well; each core writes its "
                "whole line back, so one store may be lost; give each core {} bytes of its own",
                describe_bytes(gm_, isa::Space::GM, address, bytes), line_bytes_);
        });
    });
    for (uint64_t line = address / line_bytes_; line * line_bytes_ < address + bytes; ++line)
        bring_in(core.index(), line).store = site;
}

void CachedLines::flush(CoreId core, uint64_t address) { copies_.erase({address / line_bytes_, core.index()}); }

void CachedLines::written(CoreId core, uint64_t address, uint64_t bytes) {
    for_each_copy(address, bytes, [&](uint32_t other, Copy& copy) { copy.stale |= other != core.index(); });
}

void CachedLines::check_read(Party writer, Party reader, bool bypasses_cache, uint64_t address, uint64_t bytes) {
    const auto what = [&] { return describe_bytes(gm_, isa::Space::GM, address, bytes); };
    for_each_copy(address, bytes, [&](uint32_t core, const Copy& copy) {
        if (core == writer.lane.core.index() && writer.lane.pipe == isa::Pipe::S && copy.store != nullptr) {
            warn("not written back", writer, reader, [&] {
                return fmt::format(
                    "another core reads {} that scalar code stored, and they may still be in its data "
                    "cache; put dcci after the store",
                    what());
            });
        }
        if (core == reader.lane.core.index() && reader.lane.pipe == isa::Pipe::S && !bypasses_cache && copy.stale) {
            warn("stale line", writer, reader, [&] {
                return fmt::format(
                    "scalar code reads {} that another core wrote, and its data cache may still hold "
                    "the old ones; put dcci before the read",
                    what());
            });
        }
    });
}

void CachedLines::warn(const char* tag, Party first, Party second, const std::function<std::string()>& message) {
    findings_.add({tag, first.site, second.site}, 1, [&] {
        return Finding{"race",
                       Severity::Warning,
                       message(),
                       1,
                       {finding_site(first.lane, first.site), finding_site(second.lane, second.site)}};
    });
}

}  // namespace davsim::model
