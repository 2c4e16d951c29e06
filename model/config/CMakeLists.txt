add_library(davsim_config STATIC config.cpp load.cpp)
target_link_libraries(davsim_config PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
