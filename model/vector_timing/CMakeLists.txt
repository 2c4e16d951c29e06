add_library(davsim_vector_timing STATIC
    analysis.cpp
    banks.cpp
    compiled_function.cpp
    dataflow.cpp
    execution_units.cpp
    improvements.cpp
    instruction_timings.cpp
    memory_ports.cpp
    schedule.cpp
    simplifying.cpp
    spilling.cpp
    unrolling.cpp
    vector_settings.cpp)
target_link_libraries(davsim_vector_timing PUBLIC davsim_isa davsim_config)
