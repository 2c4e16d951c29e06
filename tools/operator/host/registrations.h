// Finds the sources that register an operator's definition, inference and tiling.
#pragma once

#include "tools/operator/host/source_trees.h"

namespace davsim::operators {

// In lower case and without underscores, so that a type and its folder's name are the same.
std::string plain_name(std::string_view name);

// Whether a folder such as arch22 says that the file is for another chip.
bool is_for_another_chip(std::string_view file);

// Those of the folder's op_host, and those elsewhere that register something under the name of one of its operators.
std::vector<std::string> registering_sources(const std::string& folder, SourceTrees& trees);

}  // namespace davsim::operators
