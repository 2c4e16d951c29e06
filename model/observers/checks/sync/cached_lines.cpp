#include "model/observers/checks/sync/cached_lines.h"

#include <algorithm>
#include <utility>

#include "model/observers/checks/memory_id.h"

namespace davsim::model {

const isa::Site* CachedLines::unwritten_store(uint32_t core, uint64_t line) const {
    const isa::Site* store = nullptr;
    caches_[core].stores.for_each(line, line + 1, [&](uint64_t, uint64_t, const isa::Site* site) { store = site; });
    return store;
}

void CachedLines::bring_in(uint32_t core, uint64_t line) {
    const Copy fresh{caches_[core].generation, static_cast<uint16_t>(core)};
    const Copies::List copies = copies_.at(line);
    const auto own = std::ranges::lower_bound(copies, fresh.core, {}, &Copy::core);
    if (own != copies.end() && own->core == core && is_held(*own)) return;
    for (const Copy& copy : copies) caches_[copy.core].others_are_stale = false;
    copies_.edit(line, line + 1, [&](Copies::Buffer& list) {
        list.erase(std::remove_if(list.begin(), list.end(), [&](const Copy& copy) { return !is_held(copy); }),
                   list.end());
        list.insert(std::ranges::lower_bound(list, fresh.core, {}, &Copy::core), fresh);
    });
}

void CachedLines::load(CoreId core, uint64_t address, uint64_t bytes) {
    for (uint64_t line = address / line_bytes_; line * line_bytes_ < address + bytes; ++line) {
        if (std::exchange(caches_[core.index()].loaded_line, line) != line) bring_in(core.index(), line);
    }
}

void CachedLines::store(const Actor& actor, uint64_t address, uint64_t bytes) {
    const uint32_t own = actor.agent.core_index();
    for (uint64_t line = address / line_bytes_; line * line_bytes_ < address + bytes; ++line) {
        const uint64_t begin = std::max(address, line * line_bytes_);
        shared_.store(actor, begin, std::min(address + bytes, (line + 1) * line_bytes_) - begin,
                      [this, line](uint32_t core) { return unwritten_store(core, line) != nullptr; });
        Cache& cache = caches_[own];
        const bool is_new = std::exchange(cache.stored_line, line) != line;
        if (is_new) {
            bring_in(own, line);
            cache.others_are_stale = false;
        }
        if (std::exchange(cache.last_store, actor.site) != actor.site || is_new)
            cache.stores.assign(line, line + 1, actor.site);
    }
}

void CachedLines::flush(CoreId core, uint64_t address) {
    const uint64_t line = address / line_bytes_;
    Cache& cache = caches_[core.index()];
    cache.stores.erase(line, line + 1);
    cache.loaded_line = cache.stored_line = kNoLine;
    copies_.edit(line, line + 1, [&](Copies::Buffer& list) {
        const auto own = std::ranges::find(list, core.index(), &Copy::core);
        if (own != list.end()) list.erase(own);
    });
}

void CachedLines::flush_all(CoreId core) {
    Cache& cache = caches_[core.index()];
    cache = {cache.generation + 1};
}

void CachedLines::discard_all(CoreId core, const isa::Site* site) {
    const PipeId id{core, isa::Pipe::S};
    caches_[core.index()].stores.for_each(0, UINT64_MAX, [&](uint64_t first, uint64_t end, const isa::Site* store) {
        for (uint64_t line = first; line < end; ++line) {
            warn("discarded store", {id, store}, {id, site}, "empties the cache", [] {
                return "dci empties the data cache while a scalar store may still be in it, and that store would be "
                       "lost; put dcci after the store";
            });
        }
    });
    flush_all(core);
}

void CachedLines::written(PipeId writer, uint64_t address, uint64_t bytes) {
    const auto is_outdated = [&](const Copy& copy) {
        return !copy.stale && (copy.core != writer.core.index() || writer.pipe != isa::Pipe::S);
    };
    const uint64_t first = address / line_bytes_, end = line_after(address + bytes);
    if (first + 1 == end) {
        Cache& cache = caches_[writer.core.index()];
        if (writer.pipe == isa::Pipe::S && cache.stored_line == first && std::exchange(cache.others_are_stale, true))
            return;
        if (std::ranges::none_of(copies_.at(first), is_outdated)) return;
    }
    copies_.edit(first, end, [&](Copies::Buffer& list) {
        for (Copy& copy : list) copy.stale |= is_outdated(copy);
    });
}

void CachedLines::check_read(Party writer, Party reader, bool bypasses_cache, uint64_t address, uint64_t bytes) {
    const auto what = [&] { return describe_bytes(gm_, isa::Space::GM, address, bytes); };
    const auto other = [&](Party party) {
        return writer.id.core.index() == reader.id.core.index() ? name_of(party.id.pipe) : "another core";
    };
    const auto check = [&](uint64_t line, const Copy& copy) {
        const uint32_t core = copy.core;
        if (core == writer.id.core.index() && writer.id.pipe == isa::Pipe::S &&
            unwritten_store(core, line) != nullptr) {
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
    };
    copies_.for_each(address / line_bytes_, line_after(address + bytes),
                     [&](uint64_t line, uint64_t end, Copies::List copies) {
                         for (; line < end; ++line) {
                             for (const Copy& copy : copies) {
                                 if (is_held(copy)) check(line, copy);
                             }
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
