target_sources(davsim_model PRIVATE
    byte_set.cpp gm_uses.cpp overreads.cpp partial_outputs.cpp stream_order.cpp stream_work.cpp)
