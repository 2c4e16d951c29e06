target_sources(davsim_model PRIVATE origins.cpp shadow_run.cpp value_check.cpp)
