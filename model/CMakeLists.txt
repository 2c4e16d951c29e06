add_subdirectory(config)
add_subdirectory(vector_timing)

add_library(davsim_model STATIC
    copy_pipe.cpp
    findings.cpp
    global_memory.cpp
    queued_pipe.cpp
    settings.cpp
    signals.cpp
    simulate.cpp
    vector_functions.cpp
    vector_recorder.cpp
    scalar/local_memory.cpp
    scalar/scalar_access.cpp
    scalar/scalar_issue.cpp
    scalar/scalar_unit.cpp)
target_link_libraries(davsim_model PUBLIC davsim_config davsim_isa davsim_vector_timing fmt::fmt PkgConfig::SystemC ${CMAKE_DL_LIBS})
