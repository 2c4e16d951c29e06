add_library(davsim_hardware STATIC
    chip.cpp
    cluster.cpp
    common/deadlock.cpp
    core.cpp
    dispatcher.cpp
    flags/buffer_locks.cpp
    flags/cross_core.cpp
    flags/flag_group.cpp
    flags/flags.cpp
    flags/unit_flags.cpp
    memory/bus_interface.cpp
    memory/data_worker.cpp
    memory/l2_cache.cpp
    memory/memory_system.cpp
    pipes/operation_pipe.cpp
    pipes/queued_pipe.cpp
    pipes/vector_pipe.cpp
    pipes/vector_unit.cpp
    scalar/issue_stage.cpp
    scalar/load_store_unit.cpp
    scalar/local_memory.cpp
    scalar/processor.cpp
    scalar/scalar_unit.cpp
    scalar/sync_decoder.cpp
    scalar/vector_front_end.cpp
    simulator.cpp)
target_link_libraries(davsim_hardware PUBLIC davsim_vector_timing PkgConfig::SystemC Threads::Threads ${CMAKE_DL_LIBS})
