target_sources(davsim_model PRIVATE
    barrier_use.cpp
    cached_lines.cpp
    cross_core_use.cpp
    flag_use.cpp
    lock_use.cpp
    ordering.cpp
    race_check.cpp
    race_reports.cpp
    races.cpp
    shared_lines.cpp
    thread_order.cpp
    thread_race_reports.cpp
    thread_races.cpp
    threads_and_pipes.cpp
    vector_clock.cpp
    write_comparison.cpp)
