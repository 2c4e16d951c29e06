add_library(davsim_suite STATIC
    baseline.cpp baseline_file.cpp cycle_gate.cpp junit.cpp options.cpp progress.cpp runs.cpp suite.cpp test.cpp)
target_compile_definitions(davsim_suite PRIVATE DAVSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(davsim_suite
    PUBLIC davsim_growth
    PRIVATE davsim_case davsim_choices davsim_config davsim_data davsim_report_folder davsim_support pugixml::pugixml)

add_executable(davsim_suite_bridge bridge.cpp)
target_link_libraries(davsim_suite_bridge PRIVATE davsim_run davsim_suite)
set_target_properties(davsim_suite_bridge PROPERTIES
    OUTPUT_NAME davsim-suite RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
