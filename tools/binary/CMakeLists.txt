# No LLVM here, so that `davsim` starts fast.
add_library(davsim_binary STATIC elf_file.cpp kernel_binary.cpp manifest.cpp)
target_link_libraries(davsim_binary PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
