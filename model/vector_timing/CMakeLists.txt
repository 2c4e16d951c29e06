add_library(davsim_vector_timing STATIC
    analysis.cpp
    banks.cpp
    dataflow.cpp
    execution_units.cpp
    instruction_timings.cpp
    memory_ports.cpp
    schedule.cpp
    vector_settings.cpp)
target_link_libraries(davsim_vector_timing PUBLIC davsim_isa davsim_config)
