add_subdirectory(cc)
add_subdirectory(run)
