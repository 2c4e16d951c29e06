add_library(davsim_cache STATIC cache_folder.cpp compiler.cpp fingerprints.cpp)
target_compile_definitions(davsim_cache PRIVATE DAVSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(davsim_cache PRIVATE davsim_data davsim_support fmt::fmt)
