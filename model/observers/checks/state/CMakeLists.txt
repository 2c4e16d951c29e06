target_sources(davsim_model PRIVATE
    mask_use.cpp
    modes.cpp
    overridden_saturation.cpp
    saturation.cpp
    stale_state.cpp)
