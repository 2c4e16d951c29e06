# What users choose to see. Commands share it with the runtime, to refuse bad input before they run anything.
add_library(davsim_choices STATIC choices/check_names.cpp choices/log_levels.cpp choices/suppressions.cpp)
target_link_libraries(davsim_choices PRIVATE davsim_model_base)

add_library(davsim_runtime SHARED
    acl/copies.cpp
    acl/device.cpp
    acl/events.cpp
    acl/float16.cpp
    acl/graphs.cpp
    acl/memory.cpp
    acl/platform.cpp
    device/denials.cpp
    device/device.cpp
    device/graphs.cpp
    device/host_checks.cpp
    device/out_of_memory.cpp
    device/own_hosts.cpp
    device/pinned_memory.cpp
    device/scheduler.cpp
    device/status.cpp
    device/streams.cpp
    device/transfer.cpp
    journal/advice_json.cpp
    journal/describe.cpp
    journal/journal.cpp
    journal/profile_json.cpp
    journal/publish.cpp
    journal/results.cpp
    journal/thread_json.cpp
    journal/trace_text.cpp
    journal/timeline_json.cpp
    launch/dump.cpp
    launch/kernel_calls.cpp
    launch/kernel_run.cpp
    launch/last_launch.cpp
    launch/launch.cpp
    launch/thread_math_calls.cpp
    launch/thread_calls.cpp
    launch/traces.cpp
    process/call_stack.cpp
    process/crash_notice.cpp
    process/log.cpp
    process/process.cpp
    process/source_line.cpp)
# Stored kernel binaries ask for this name, and the interface is only added to, so the number stays.
set_target_properties(davsim_runtime PROPERTIES OUTPUT_NAME davsim SOVERSION 1)
target_include_directories(davsim_runtime
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/runtime/device)
target_link_libraries(davsim_runtime PRIVATE
    backtrace davsim_choices davsim_model davsim_origins nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# Its folder also holds GCC's own headers, so it cannot go on the include path.
target_compile_definitions(davsim_runtime PRIVATE DAVSIM_BACKTRACE_HEADER="${DAVSIM_BACKTRACE_HEADER}")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_library(davsim_host_simd STATIC process/host_simd.cpp)
    target_link_libraries(davsim_host_simd PRIVATE davsim_isa)
    target_link_libraries(davsim_runtime PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,davsim_host_simd>)
endif()
# Every library and symbol that the loader must look up adds to each program's start.
target_link_options(davsim_runtime PRIVATE LINKER:--as-needed LINKER:-Bsymbolic-functions)
# The model's symbols stay private. nodelete keeps dlclose from running the hook that sets the exit status.
target_link_options(davsim_runtime PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)

add_subdirectory(debug)
add_subdirectory(tiling)
add_subdirectory(operator)
