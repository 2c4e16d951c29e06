# This code runs for microseconds, and would take far longer to optimise.
add_compile_options(-O0)
add_compile_definitions(DAVSIM_OPERATOR_HOST)

# What the host code of a registered operator is linked with.
add_library(davsim_operator SHARED
    log.cpp
    op_def.cpp
    platform_infos.cpp
    registry.cpp
    tiling_class.cpp
    tiling_key.cpp
    tuning_banks.cpp
    type_utils.cpp)
set_target_properties(davsim_operator PROPERTIES EXPORT_NAME operator INSTALL_RPATH $ORIGIN)
target_include_directories(davsim_operator PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/device>)
target_link_libraries(davsim_operator PUBLIC davsim_runtime)

# Runs that code in a process of its own, so that a crash is only a message.
add_executable(davsim_plan
    plan/attributes.cpp
    plan/call.cpp
    plan/combination.cpp
    plan/definition.cpp
    plan/describe.cpp
    plan/inference.cpp
    plan/main.cpp
    plan/plan.cpp
    plan/progress.cpp)
target_link_libraries(davsim_plan PRIVATE davsim_operator fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_target_properties(davsim_plan PROPERTIES
    OUTPUT_NAME davsim-plan RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
add_dependencies(davsim_plan davsim_tiling)

include(call_headers.cmake)
