target_sources(davsim_runtime PRIVATE debugger.cpp look_ahead.cpp watches.cpp)
