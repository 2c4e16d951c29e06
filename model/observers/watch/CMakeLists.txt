target_sources(davsim_model PRIVATE
    lane_types.cpp line_watch.cpp occurrence.cpp watched_core.cpp watched_line.cpp written_bytes.cpp)
