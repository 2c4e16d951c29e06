add_executable(faults)
davsim_kernel_sources(faults faults.asc)

davsim_test(cc_tests
    SOURCES compile_test.cpp faults_test.cpp fusion_test.cpp language_test.cpp operator_test.cpp polling_test.cpp
        preamble_test.cpp rewriter_test.cpp rules_test.cpp simt_test.cpp
    LIBRARIES davsim_operator_kernel davsim_rewriter davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(cc_tests PRIVATE
    FAULTS_PROGRAM="$<TARGET_FILE:faults>"
    FAULTS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/faults.asc"
    POLLS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/polls.asc"
    ROWS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/rows.asc"
    SIDES_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/sides.asc"
    STEADY_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/steady.asc")
add_dependencies(cc_tests davsim davsim_cc faults)

davsim_test(keywords_test KERNELS keywords_test.asc LIBRARIES davsim_runtime)
