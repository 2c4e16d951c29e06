// Expands a case's [matrix] and its ${variables}.
#pragma once

#include "tools/case/node.h"

namespace davsim::cases {

inline constexpr size_t kMostVariants = 4096;

struct Point {
    std::string name;
    Node top;  // the file as it would be written for this point alone
};

// The last axis changes fastest. Without a matrix there is one point, with no name.
std::vector<Point> expand_matrix(Node top);

}  // namespace davsim::cases
