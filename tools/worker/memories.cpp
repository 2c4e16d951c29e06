#include "tools/worker/memories.h"

#include <algorithm>
#include <cstring>

#include "acl/acl.h"
#include "runtime/host/device/own_hosts.h"

namespace davsim::worker {
namespace {

void copy_in(void* allocation, uint64_t offset, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    require_success(aclrtMemcpy(static_cast<std::byte*>(allocation) + offset, bytes.size(), bytes.data(), bytes.size(),
                                ACL_MEMCPY_HOST_TO_DEVICE));
}

void upload(void* allocation, const Memory& memory) {
    if (memory.bytes == 0) return;
    if (memory.fill && memory.is_all_written())
        return require_success(aclrtMemset(allocation, memory.bytes, *memory.fill, memory.bytes));
    // New pages hold zeros, and cost nothing until they are touched.
    if (memory.fill.value_or(0) != 0) std::ranges::fill(host::contents_of(allocation), std::byte{*memory.fill});
    if (!memory.is_all_written()) std::ranges::copy(memory.contents, host::contents_of(allocation).begin());
    for (const auto& [from, to] : memory.written)
        copy_in(allocation, from, std::span(memory.contents).subspan(from, to - from));
}

}  // namespace

void require_success(int status) {
    if (status == ACL_ERROR_RT_MEMORY_ALLOCATION) throw std::bad_alloc();
    if (status != ACL_SUCCESS) throw std::runtime_error(aclGetRecentErrMsg());
}

Memory::Memory(const Json& description, Bytes start)
    : name(description.at("name")),
      bytes(description.at("bytes")),
      contents(std::move(start)),
      returns(description.at("returns")) {
    if (!description.at("fill").is_null()) fill = description["fill"].get<uint8_t>();
    description.at("written").get_to(written);
    for (const Json& link : description.at("links"))
        links.push_back({link.at(0), link.at(1).at("region"), link.at(1).at("offset")});
}

cases::Region Memory::region() const {
    cases::Region region;
    region.name = name;
    region.role = cases::Role::Workspace;
    region.bytes = bytes;
    return region;
}

void Allocations::Free::operator()(void* address) const { aclrtFree(address); }

Allocations::Allocations(cases::Plan& plan, const std::vector<Memory>& memories) {
    for (const cases::Region& region : plan.regions) {
        void* address = nullptr;
        if (region.role != cases::Role::Parameter)
            require_success(aclrtMalloc(&address, std::max<uint64_t>(region.bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST));
        addresses_.emplace_back(address);
    }
    for (const cases::Link& link : plan.links) {
        const uint64_t address = reinterpret_cast<uint64_t>((*this)[link.target]) + link.target_offset;
        std::memcpy(&plan.regions[link.holder].start.bytes[link.offset], &address, sizeof address);
    }
    for (size_t at = 0; at < plan.regions.size(); ++at) {
        if (at < memories.size()) upload((*this)[at], memories[at]);
        if (plan.regions[at].role == cases::Role::Written) copy_in((*this)[at], 0, plan.regions[at].start.bytes);
    }
    for (size_t at = 0; at < memories.size(); ++at) {
        for (const Memory::Link& link : memories[at].links) {
            const uint64_t address = reinterpret_cast<uint64_t>((*this)[link.target]) + link.target_offset;
            copy_in((*this)[at], link.offset, std::as_bytes(std::span(&address, 1)));
        }
    }
}

}  // namespace davsim::worker
