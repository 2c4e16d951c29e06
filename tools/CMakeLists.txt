add_subdirectory(binary)
add_subdirectory(case)
add_subdirectory(cc)
add_subdirectory(data)
add_subdirectory(report)
add_subdirectory(run)
add_subdirectory(test)

add_executable(davsim main.cpp)
target_link_libraries(davsim PRIVATE davsim_info davsim_run davsim_suite)
# The command reads the model's settings but never simulates, so it need not load SystemC.
target_link_options(davsim PRIVATE LINKER:--as-needed)
set_target_properties(davsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DAVSIM_BIN_DIR})
