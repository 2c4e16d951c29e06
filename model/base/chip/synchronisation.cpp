#include "model/base/chip/synchronisation.h"

#include "model/base/chip/core_id.h"
#include "model/base/chip/memories.h"

namespace davsim::model {

std::string short_name_of(Flag flag) {
    if (flag.memory == isa::Space::Unknown) return fmt::format("flag {}", flag.id);
    return fmt::format("flag {} of {}", flag.id, name_of(flag.memory));
}

std::string name_of(Flag flag) {
    return fmt::format("{} from {} to {}", short_name_of(flag), name_of(flag.from), name_of(flag.to));
}

std::string name_of(BufferTicket ticket) { return fmt::format("buffer {}", ticket.id); }

std::string name_of(Counter counter) {
    return fmt::format("cross-core flag {} of {}", counter.id, counter.intra_block ? "mode 4" : "modes 0 to 2");
}

std::string name_of(CrossCoreSet set) {
    return fmt::format("cross-core flag {} of mode {}", set.id, static_cast<int>(set.mode));
}

}  // namespace davsim::model
