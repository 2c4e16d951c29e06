// Finds the folders that a host source's #include lines need. Its own build would have listed them.
#pragma once

#include "tools/operator/host/source_trees.h"

namespace davsim::operators {

struct Includes {
    std::vector<std::string> folders;  // to be searched in this order, after the bundled headers and the system's
    std::set<std::string> headers;     // those of the trees that it reads
};

// It follows the lines of every #if branch, and leaves it to the compiler to miss a header. The answer does not depend
// on the operator, so operators share the objects of common code.
Includes includes_of(const std::string& source, SourceTrees& trees, const std::filesystem::path& bundled);

}  // namespace davsim::operators
