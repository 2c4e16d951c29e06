add_library(davsim_info STATIC info.cpp)
target_link_libraries(davsim_info PRIVATE davsim_binary davsim_operators davsim_support fmt::fmt)
