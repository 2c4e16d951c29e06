add_library(davsim_env STATIC env.cpp)
target_link_libraries(davsim_env PRIVATE davsim_support fmt::fmt)
