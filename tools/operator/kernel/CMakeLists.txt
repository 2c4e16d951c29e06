add_library(davsim_operator_kernel STATIC build_settings.cpp kernel_source.cpp tiling_structs.cpp)
target_link_libraries(davsim_operator_kernel PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
