add_subdirectory(checks)
add_subdirectory(config)
add_subdirectory(vector_timing)

add_library(davsim_model STATIC
    chip.cpp
    core.cpp
    deadlock.cpp
    findings.cpp
    settings.cpp
    simulate.cpp
    vector_functions.cpp
    vector_recorder.cpp
    checks/cached_lines.cpp
    checks/checkers.cpp
    checks/flag_use.cpp
    checks/knowledge.cpp
    checks/margins.cpp
    checks/ordering.cpp
    checks/places.cpp
    checks/poison.cpp
    checks/races.cpp
    memory/cluster_memories.cpp
    memory/global_memory.cpp
    pipes/command.cpp
    pipes/operation_pipe.cpp
    pipes/paths.cpp
    pipes/queued_pipe.cpp
    scalar/local_memory.cpp
    scalar/scalar_access.cpp
    scalar/scalar_issue.cpp
    scalar/scalar_sync.cpp
    scalar/scalar_unit.cpp
    sync/cross_core.cpp
    sync/signals.cpp
    sync/unit_flags.cpp)
target_link_libraries(davsim_model PUBLIC davsim_config davsim_isa davsim_vector_timing davsim_vector_trace fmt::fmt PkgConfig::SystemC ${CMAKE_DL_LIBS})
