// An element of a case's tensor, as --trace gives it.
#pragma once

#include <string>

#include "tools/data/tensor.h"

namespace davsim::run {

struct ElementName {
    // Throws BadInput.
    static ElementName parse(const std::string& text);

    std::string text;
    std::string tensor;
    data::Shape index;
};

}  // namespace davsim::run
