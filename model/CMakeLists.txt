add_subdirectory(checks)
add_subdirectory(config)
add_subdirectory(vector_timing)

# Apart from the model, so that a command can check a config without loading SystemC.
add_library(davsim_settings STATIC settings.cpp pipes/paths.cpp)
target_link_libraries(davsim_settings PUBLIC davsim_config davsim_isa davsim_vector_timing fmt::fmt)

add_library(davsim_model STATIC
    chip.cpp
    core.cpp
    deadlock.cpp
    findings.cpp
    simulate.cpp
    vector_functions.cpp
    vector_recorder.cpp
    advice/advice.cpp
    advice/copies.cpp
    advice/cores.cpp
    advice/retimer.cpp
    advice/sync_points.cpp
    advice/synchronisation.cpp
    advice/vector_functions.cpp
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
    memory/l2_cache.cpp
    pipes/command.cpp
    pipes/data_worker.cpp
    pipes/operation_pipe.cpp
    pipes/queued_pipe.cpp
    pipes/vector_pipe.cpp
    profile/instruction_table.cpp
    profile/path.cpp
    profile/profiler.cpp
    profile/workload.cpp
    scalar/local_memory.cpp
    scalar/scalar_access.cpp
    scalar/scalar_issue.cpp
    scalar/scalar_replay.cpp
    scalar/scalar_sync.cpp
    scalar/scalar_unit.cpp
    sync/cross_core.cpp
    sync/signals.cpp
    sync/unit_flags.cpp)
target_link_libraries(davsim_model PUBLIC davsim_settings davsim_vector_trace PkgConfig::SystemC Threads::Threads ${CMAKE_DL_LIBS})
