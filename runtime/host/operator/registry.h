// What the loaded host code has registered.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace davsim::op {

// Runs the definitions' constructors, and adds the configs that were registered apart from them.
std::vector<OperatorSpec> registered_operators();

// By the name under which each was registered.
const std::map<std::string, const TilingLayout*>& registered_tiling_classes();

// Saves the tiling objects that still live to the buffers that SetDataPtr gave them.
void save_attached_tilings();

}  // namespace davsim::op
