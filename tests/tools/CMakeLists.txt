add_subdirectory(binary)
add_subdirectory(cc)
add_subdirectory(run)
add_subdirectory(data)
