// What davsim's own host programs need beyond ACL. Each `allocation` is from aclrtMalloc.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace davsim::host {

// The checks do not see what happens through this, so bytes that are set here still count as unwritten.
std::span<std::byte> contents_of(void* allocation);

// For a process that stands for one program after another. The checks forget the earlier ones, and from now on
// findings go only to the journal.
void begin_program();

// The runs of bytes that this program's last launch wrote, whichever checks are on, as offsets from and to. They may
// overlap.
std::vector<std::pair<uint64_t, uint64_t>> last_written(void* allocation);

}  // namespace davsim::host

// For the pytest plugin, between the phases of tests. Runs the work that is queued, and orders nothing. Returns 1 after
// an error finding, which the caller now answers for: it is left neither on a stream nor in the exit status.
extern "C" int davsim_settle();
