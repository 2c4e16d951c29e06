add_library(davsim_isa STATIC  vector_table.cpp)
target_link_libraries(davsim_isa PUBLIC fmt::fmt)
