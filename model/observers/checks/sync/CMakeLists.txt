target_sources(davsim_model PRIVATE
    cached_lines.cpp
    cross_core_use.cpp
    flag_use.cpp
    lock_use.cpp
    ordering.cpp
    race_check.cpp
    race_reports.cpp
    races.cpp
    shared_lines.cpp
    vector_clock.cpp
    write_comparison.cpp)
