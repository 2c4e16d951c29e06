#include "model/observers/checks/memory_id.h"

namespace davsim::model {

std::string describe_bytes(const GlobalMemory& gm, isa::Space space, uint64_t address, uint64_t bytes) {
    const std::string what = fmt::format("{} byte{} of {}", bytes, bytes == 1 ? "" : "s", name_of(space));
    if (space != isa::Space::GM) return fmt::format("{} from {:#x}", what, address);
    const GlobalMemory::Allocation& holder = *gm.find(address);
    return fmt::format("{} from offset {} of an allocation of {} bytes", what, address - holder.address,
                       holder.requested);
}

}  // namespace davsim::model
