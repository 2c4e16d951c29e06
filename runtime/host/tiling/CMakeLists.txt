# The host tiling library. It is apart from the runtime, so that a program can link its own copy instead.
add_library(davsim_tiling SHARED
    notes.cpp
    matmul/blocks.cpp
    matmul/estimate.cpp
    matmul/footprint.cpp
    matmul/problem.cpp
    matmul/setters.cpp
    matmul/shares.cpp
    matmul/tilers.cpp)
set_target_properties(davsim_tiling PROPERTIES SOVERSION 1 EXPORT_NAME tiling INSTALL_RPATH $ORIGIN)
target_include_directories(davsim_tiling PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/device>)
target_link_libraries(davsim_tiling PUBLIC davsim_runtime PRIVATE fmt::fmt)
add_library(davsim::tiling ALIAS davsim_tiling)

add_subdirectory(calls)
