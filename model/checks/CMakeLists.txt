add_library(davsim_vector_trace STATIC flow_shapes.cpp mark_carrier.cpp ub_events.cpp vector_trace.cpp)
target_link_libraries(davsim_vector_trace PUBLIC davsim_isa)
