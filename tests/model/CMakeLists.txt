add_subdirectory(config)
add_subdirectory(vector_timing)
