#include "model/hardware/cluster.h"

namespace davsim::model {
namespace {

bool needs_vector_cores(const Launch& launch) { return !launch.uses_cubes() || launch.vectors_per_block > 0; }

}  // namespace

Cluster::Cluster(const sc_core::sc_module_name& name, uint32_t index, GmTiming& gm, CrossCoreRouting& network,
                 DataWorker& data)
    : sc_module(name),
      cube_("cubecore0", CoreId::cube(index), {memories_, gm, network, data}),
      vectors_{Core("veccore0", CoreId::vector(index, 0), {memories_, gm, network, data}),
               Core("veccore1", CoreId::vector(index, 1), {memories_, gm, network, data})} {}

bool Cluster::is_free_for(const Launch& launch) const {
    return (!launch.uses_cubes() || cube_holder_ == nullptr) &&
           (!needs_vector_cores(launch) || vector_holder_ == nullptr);
}

CoreSupply::Teams Cluster::take_for(const Task& task) {
    const Launch& launch = task.launch;
    if (!is_free_for(launch)) return {};

    // A core may copy into the memories of one that its launch does not use.
    if (cube_holder_ == nullptr) memories_.reset(task.settings, /*of_cube=*/true);
    if (vector_holder_ == nullptr) memories_.reset(task.settings, /*of_cube=*/false);
    if (launch.uses_cubes()) cube_holder_ = &task;
    if (needs_vector_cores(launch)) vector_holder_ = &task;

    if (!launch.uses_cubes()) return {{&vectors_[0]}, {&vectors_[1]}};
    Teams one = {{&cube_}};
    for (uint32_t sub = 0; sub < launch.vectors_per_block; ++sub) one[0].push_back(&vectors_.at(sub));
    return one;
}

void Cluster::give_back(const Task& task) {
    for (const Task** holder : {&cube_holder_, &vector_holder_}) {
        if (*holder == &task) *holder = nullptr;
    }
}

}  // namespace davsim::model
