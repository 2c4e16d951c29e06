add_library(davsim_diff STATIC comparison.cpp diff.cpp measures.cpp)
target_link_libraries(davsim_diff PRIVATE davsim_report davsim_support)
