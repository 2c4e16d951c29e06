#include "model/hardware/simt/thread_memory.h"

#include <algorithm>

namespace davsim::model {
namespace {

// No instruction needs more.
constexpr uint64_t kMostAlignment = 8;

bool in_ub_window(uint64_t address) { return address - isa::kUbWindow < isa::kUbWindowBytes; }

}  // namespace

void ThreadMemory::refresh() {
    ub_ = memory_.settled({isa::Space::UB}, 0);
    age_ += uint64_t{1} << 32;
}

bool ThreadMemory::is_constant(uint64_t address, uint64_t bytes) {
    const std::span arguments = std::as_bytes(std::span(block_.arguments));
    if (address - reinterpret_cast<uint64_t>(arguments.data()) < arguments.size()) return true;
    return constants_.contains(address) || (local_.holds(address, bytes) && constants_.insert(address).second);
}

isa::Space ThreadMemory::space_of(isa::Space given, uint64_t address, uint64_t bytes) {
    using enum isa::Space;
    if (given == UB || (given == Unknown && in_ub_window(address))) return UB;
    if (given == Local || local_.on_stack(address, bytes)) return Local;
    if (given > GM)
        throw isa::Fault(isa::FaultKind::IllegalInstruction, fmt::format("a thread cannot reach {}", name_of(given)));
    return task_.gm.find(isa::without_hint(address)) == nullptr && is_constant(address, bytes) ? Local : GM;
}

void ThreadMemory::open(Window& window, const isa::Site* site, uint32_t form, uint64_t address, AccessKind kind) {
    const uint64_t bytes = form / isa::kAccessBytes;
    const isa::Space space = space_of(static_cast<isa::Space>(form / isa::kAccessSpace % 256), address, bytes);
    const WarpAction action = kind == AccessKind::Atomic  ? WarpAction::Atomic
                              : kind == AccessKind::Write ? WarpAction::Store
                                                          : WarpAction::Load;
    Window opened{.site = site, .key = age_ | form, .first = address, .starts = 1};
    opened.form = {action, space, static_cast<uint8_t>(bytes), static_cast<uint8_t>(form)};
    if (space == isa::Space::Local) {
        opened.host = reinterpret_cast<std::byte*>(address);
        window = opened;
        return;
    }

    const std::string subject = "the thread";
    uint64_t plain = isa::without_hint(address), size = 0;
    if (space == isa::Space::UB) {
        plain = in_ub_window(address) ? address - isa::kUbWindow : address;
        memory_.check({space}, plain, bytes, {subject, kind});
        opened.host = ub_;
        size = task_.settings.memory_bytes.at(space);
    } else {
        opened.host = task_.gm.bytes(plain, bytes, {subject, kind});
        opened.plain_first = plain;
        size = bytes;
        if (const GlobalMemory::Allocation& whole = *task_.gm.find(plain); whole.holds(plain, bytes)) {
            opened.host = whole.data;
            opened.plain_first = whole.address;
            size = whole.size;
        }
    }
    opened.first = address - (plain - opened.plain_first);
    opened.starts = size - bytes + 1;
    if ((form & isa::kAccessUnaligned) == 0) opened.misalignment = std::min(bytes, kMostAlignment) - 1;
    if ((address & opened.misalignment) != 0) {
        const AccessPhrase phrase{subject, kind};
        const std::string access = space == isa::Space::GM ? task_.gm.find(plain)->describe(plain, bytes, phrase)
                                                           : fmt::format("{} {} {} bytes of UB from {:#x}", subject,
                                                                         verb_of(kind), bytes, plain);
        throw isa::Fault(isa::FaultKind::Misaligned,
                         fmt::format("{}, which is not aligned to {} bytes", access, opened.misalignment + 1));
    }
    window = opened;
}

}  // namespace davsim::model
