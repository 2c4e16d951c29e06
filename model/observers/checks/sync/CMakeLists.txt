# target_sources(davsim_model PRIVATE FILE...)
