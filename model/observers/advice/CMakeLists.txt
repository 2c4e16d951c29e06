target_sources(davsim_model PRIVATE
    advise.cpp
    copies.cpp
    cores.cpp
    replay.cpp
    retimer.cpp
    sync_points.cpp
    synchronisation.cpp
    vector_functions.cpp)
