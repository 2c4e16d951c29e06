add_library(davsim_support STATIC command_line.cpp descendants.cpp guard.cpp pool.cpp process.cpp signals.cpp text.cpp)
target_link_libraries(davsim_support PUBLIC Boost::program_options PRIVATE fmt::fmt)
