add_library(davsim_origins STATIC
    ends.cpp
    history.cpp
    lane_text.cpp
    operation_steps.cpp
    replay.cpp
    scalar_inputs.cpp
    scalar_steps.cpp
    steps.cpp
    tensors.cpp
    value_tracer.cpp
    vector_steps.cpp
    wanted_lanes.cpp)
target_link_libraries(davsim_origins PUBLIC davsim_tracing)
