target_sources(davsim_run PRIVATE debugger.cpp)
