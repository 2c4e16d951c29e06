// The whole chip. It is built once, and then takes one launch after another, or several at a time.
#pragma once

#include <deque>

#include "model/hardware/dispatcher.h"

namespace davsim::model {

class Chip final : public sc_core::sc_module {
public:
    Chip(const sc_core::sc_module_name& name, uint32_t cluster_count);

    Clock clock;
    DataWorker data;
    Dispatcher dispatcher{"dispatcher", clock, data};
    MemorySystem memory_system{"memory_system", clock};

private:
    CrossCoreNetwork network_{"network", clock};
    std::deque<Cluster> clusters_;
};

}  // namespace davsim::model
