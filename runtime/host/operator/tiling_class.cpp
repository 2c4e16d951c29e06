// Lays out and saves the classes that BEGIN_TILING_DATA_DEF makes.
#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "runtime/host/operator/registry.h"

namespace davsim::op {
namespace {

constexpr size_t kStructAlignment = 8;

struct Attachment {
    const TilingLayout* layout;
    const void* object;
    void* buffer;
};

// Never destroyed, since static tiling objects look here as they end.
std::vector<Attachment>& attachments() {
    static auto& all = *new std::vector<Attachment>;
    return all;
}

size_t aligned_to(size_t alignment, size_t offset) { return (offset + alignment - 1) / alignment * alignment; }

}  // namespace

size_t TilingMember::bytes() const {
    return nested != nullptr ? nested->bytes() : element_bytes * std::max<size_t>(count, 1);
}

TilingLayout::TilingLayout(const char* name, std::vector<TilingMember> members)
    : name_(name), members_(std::move(members)) {
    for (TilingMember& member : members_) {
        member.offset = aligned_to(member.nested != nullptr ? kStructAlignment : member.element_bytes, bytes_);
        bytes_ = member.offset + member.bytes();
    }
    bytes_ = aligned_to(kStructAlignment, bytes_);
}

void TilingLayout::save(const void* object, void* buffer, size_t capacity) const {
    if (buffer == nullptr || capacity < bytes_) {
        throw std::length_error(std::string(name_) + "::SaveToBuffer needs a buffer of " + std::to_string(bytes_) +
                                " bytes, and has " + std::to_string(buffer == nullptr ? 0 : capacity));
    }
    std::memset(buffer, 0, bytes_);
    for (const TilingMember& member : members_) {
        const char* from = static_cast<const char*>(object) + member.place;
        char* to = static_cast<char*>(buffer) + member.offset;
        if (member.nested != nullptr) {
            member.nested->save(from, to, member.bytes());
        } else {
            std::memcpy(to, from, member.bytes());
        }
    }
}

void TilingLayout::attach(const void* object, void* buffer) const {
    release(object);
    if (buffer != nullptr) attachments().push_back({this, object, buffer});
}

void TilingLayout::release(const void* object) const {
    // A nested object may have its holder's address.
    const auto found = std::ranges::find_if(
        attachments(), [&](const Attachment& other) { return other.object == object && other.layout == this; });
    if (found == attachments().end()) return;
    save(object, found->buffer, bytes_);
    attachments().erase(found);
}

void save_attached_tilings() {
    while (!attachments().empty()) attachments().front().layout->release(attachments().front().object);
}

}  // namespace davsim::op
