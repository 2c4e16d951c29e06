add_library(davsim_config STATIC config.cpp load.cpp spelling.cpp toml_file.cpp)
target_link_libraries(davsim_config PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
