#include "model/observers/checks/sync/cached_lines.h"

#include <algorithm>

#include "model/observers/checks/memory_id.h"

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

void CachedLines::store(const Actor& actor, uint64_t address, uint64_t bytes) {
    for (uint64_t line = address / line_bytes_; line * line_bytes_ < address + bytes; ++line) {
        const uint64_t begin = std::max(address, line * line_bytes_);
        shared_.store(actor, begin, std::min(address + bytes, (line + 1) * line_bytes_) - begin,
                      [this, line](uint32_t core) {
                          const auto copy = copies_.find({line, core});
                          return copy != copies_.end() && copy->second.generation == generations_[core] &&
                                 copy->second.store != nullptr;
                      });
        bring_in(actor.agent.core_index(), line).store = actor.site;
    }
}

void CachedLines::flush(CoreId core, uint64_t address) { copies_.erase({address / line_bytes_, core.index()}); }

void CachedLines::discard_all(CoreId core, const isa::Site* site) {
    const PipeId id{core, isa::Pipe::S};
    for (const auto& [key, copy] : copies_) {
        if (key.second != core.index() || copy.generation != generations_[key.second] || copy.store == nullptr)
            continue;
        warn("discarded store", {id, copy.store}, {id, site}, "empties the cache", [] {
            return "dci empties the data cache while a scalar store may still be in it, and that store would be lost; "
                   "put dcci after the store";
        });
    }
    flush_all(core);
}

void CachedLines::written(PipeId writer, uint64_t address, uint64_t bytes) {
    for_each_copy(address, bytes, [&](uint32_t core, Copy& copy) {
        copy.stale |= core != writer.core.index() || writer.pipe != isa::Pipe::S;
    });
}

void CachedLines::check_read(Party writer, Party reader, bool bypasses_cache, uint64_t address, uint64_t bytes) {
    const auto what = [&] { return describe_bytes(gm_, isa::Space::GM, address, bytes); };
    const auto other = [&](Party party) {
        return writer.id.core.index() == reader.id.core.index() ? name_of(party.id.pipe) : "another core";
    };
    for_each_copy(address, bytes, [&](uint32_t core, const Copy& copy) {
        if (core == writer.id.core.index() && writer.id.pipe == isa::Pipe::S && copy.store != nullptr) {
            warn("not written back", writer, reader, "reads", [&] {
                return fmt::format(
                    "{} reads {} that scalar code stored, and they may still be in its data "
                    "cache; put dcci after the store",
                    other(reader), what());
            });
        }
        if (core == reader.id.core.index() && reader.id.pipe == isa::Pipe::S && !bypasses_cache && copy.stale) {
            warn("stale line", writer, reader, "reads", [&] {
                return fmt::format(
                    "scalar code reads {} that {} wrote, and its data cache may still hold "
                    "the old ones; put dcci before the read",
                    what(), other(writer));
            });
        }
    });
}

void CachedLines::warn(const char* tag, Party writer, Party other, const char* verb,
                       const std::function<std::string()>& message) {
    findings_.add({tag, writer.site, other.site}, {{{writer.id, writer.epoch}, {other.id, other.epoch}}}, 1, [&] {
        return Finding{FindingKind::Race,
                       Severity::Warning,
                       message(),
                       1,
                       {finding_site(writer.id, writer.site, "writes"), finding_site(other.id, other.site, verb)}};
    });
}

}  // namespace davsim::model
