target_sources(davsim_model PRIVATE
    cross_core_use.cpp
    lock_use.cpp
    race_reports.cpp
    shared_lines.cpp
    write_comparison.cpp)
