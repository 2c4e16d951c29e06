// Seeded inputs, the same on every host and in every release.
#pragma once

#include "tools/data/tensor.h"

namespace davsim::data {

struct RandomValues {
    enum class Distribution { Uniform, Normal };

    uint64_t seed = 0;
    Distribution distribution = Distribution::Uniform;
    // Uniform only, both included. By default -1 to 1 for floats, and the whole range for integers.
    std::optional<double> low, high;
};

Tensor random_tensor(isa::Type type, const Shape& shape, const RandomValues& values);

}  // namespace davsim::data
