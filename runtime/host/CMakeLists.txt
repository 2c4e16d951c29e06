# What users choose to see. Commands share it with the runtime, to refuse bad input before they run anything.
add_library(davsim_choices STATIC check_names.cpp choices/log_levels.cpp suppressions.cpp)
target_link_libraries(davsim_choices PRIVATE fmt::fmt)

add_library(davsim_runtime SHARED
    acl_device.cpp acl_events.cpp acl_float16.cpp acl_memory.cpp crash_notice.cpp describe.cpp journal.cpp kernel_calls.cpp
    launch.cpp platform.cpp process.cpp profile_json.cpp publish.cpp results.cpp source_line.cpp status.cpp streams.cpp)
# Stored kernel binaries ask for this name, and the interface is only added to, so the number stays.
set_target_properties(davsim_runtime PROPERTIES OUTPUT_NAME davsim SOVERSION 1)
target_include_directories(davsim_runtime
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/runtime/device)
target_link_libraries(davsim_runtime PRIVATE
    davsim_choices davsim_model davsim_config davsim_isa fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# The model's symbols stay private. nodelete keeps dlclose from running the hook that sets the exit status.
target_link_options(davsim_runtime PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
