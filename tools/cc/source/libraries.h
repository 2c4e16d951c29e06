// Which copies of PTO and Ascend C a source is built with, and the parts of the toolkit that davsim lacks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace llvm {
class Module;
}

namespace davsim::cc {

// The top of the tree that holds this compiler.
const std::filesystem::path& installation();

// The flags that put the copies which the environment names ahead of the bundled ones.
std::vector<std::string> own_copy_flags();

// Each is "bundled", the folder of the user's own copy, or empty if the source does not include that library.
struct Libraries {
    std::string pto;
    std::string ascend_c;
};

// `files` are those that the source included.
Libraries libraries_among(const std::vector<std::string>& files);

// The module carries them from the parse to the kernels' descriptors.
void record_libraries(llvm::Module& module, const Libraries& libraries);
Libraries recorded_libraries(const llvm::Module& module);

// False, with an error printed, if the module has the vendor's device code for communication between cards.
bool check_single_card(const llvm::Module& module);

}  // namespace davsim::cc
