#include "model/hardware/chip.h"

namespace davsim::model {

Chip::Chip(const sc_core::sc_module_name& name, uint32_t cluster_count) : sc_module(name) {
    dispatcher.network(network_);
    dispatcher.gm(memory_system);
    for (uint32_t index = 0; index < cluster_count; ++index) {
        const std::string cluster = fmt::format("core{}", index);
        dispatcher.clusters(clusters_.emplace_back(cluster.c_str(), index, memory_system, network_, data));
    }
}

}  // namespace davsim::model
