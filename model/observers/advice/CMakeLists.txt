target_sources(davsim_model PRIVATE
    advise.cpp
    call_runs.cpp
    copies.cpp
    cores.cpp
    places.cpp
    prefetching.cpp
    replay.cpp
    retimer.cpp
    script_writer.cpp
    second_buffers.cpp
    sync_points.cpp
    synchronisation.cpp
    tensor_calls.cpp
    vector_functions.cpp)
