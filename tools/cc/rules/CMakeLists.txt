target_sources(davsim_cc PRIVATE
    doubles.cpp
    features.cpp
    frame.cpp
    missing_names.cpp
    reach.cpp
    reporter.cpp
    simt_functions.cpp
    tiling_keys.cpp
    vector_functions.cpp)
