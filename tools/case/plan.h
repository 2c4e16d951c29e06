// Fits a case's arguments to a kernel's parameters.
#pragma once

#include "tools/binary/kernel_binary.h"
#include "tools/case/case.h"
#include "tools/case/region.h"

namespace davsim::cases {

struct Plan {
    std::string launcher;
    std::vector<Region> regions;
    std::vector<Link> links;
};

// Reads every file that the arguments name. Throws BadInput.
Plan plan_launch(const Case& launch, const binary::KernelBinary& binary, uint64_t gm_bytes);

// The same for a case in memory, which has one argument for each parameter. The plan starts with `regions`, into which
// the arguments' addresses lead, and `room` is the GM that those leave.
Plan bind_arguments(const binary::KernelInfo& kernel, const std::vector<Node>& arguments, std::vector<Region> regions,
                    uint64_t room);

// A value as a parameter that holds no pointer would get it.
std::vector<std::byte> bytes_of(const Node& value, const binary::Parameter& parameter);

}  // namespace davsim::cases
