add_library(davsim_isa_threads STATIC arithmetic.cpp elementary.cpp operations.cpp special.cpp)
target_link_libraries(davsim_isa_threads PUBLIC davsim_isa PRIVATE fmt::fmt)
