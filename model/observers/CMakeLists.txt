add_library(davsim_tracing STATIC
    tracing/access_tracer.cpp
    tracing/dry_run.cpp
    tracing/flow_shapes.cpp
    tracing/mark_carrier.cpp
    tracing/needs.cpp
    tracing/ub_events.cpp
    tracing/vector_trace.cpp)
target_link_libraries(davsim_tracing PUBLIC davsim_model_base)

add_library(davsim_model STATIC
    checks/access_times.cpp
    checks/findings.cpp
    checks/memory_id.cpp
    checks/poison.cpp
    check_registry.cpp
    checks/reserved_bytes.cpp
    checks/stale_bytes.cpp
    checks/thread_bounds.cpp
    checks/thread_poison.cpp
    checks/uninitialized.cpp
    launch_watch.cpp
    log/event_log.cpp
    profile/cause_chain.cpp
    profile/doubts.cpp
    profile/instruction_table.cpp
    profile/profile.cpp
    profile/profiler.cpp
    profile/profiler_failures.cpp
    profile/thread_profiler.cpp
    profile/timeline_recorder.cpp
    profile/workload.cpp)
target_link_libraries(davsim_model PUBLIC davsim_hardware davsim_tracing spdlog::spdlog)

add_subdirectory(advice)
add_subdirectory(checks/buffers)
add_subdirectory(checks/hosts)
add_subdirectory(checks/state)
add_subdirectory(checks/sync)
add_subdirectory(checks/values)
add_subdirectory(origins)
add_subdirectory(watch)
