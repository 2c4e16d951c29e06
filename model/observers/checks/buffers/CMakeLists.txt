target_sources(davsim_model PRIVATE buffers.cpp copy_arguments.cpp extents.cpp queues.cpp thread_uses.cpp)
