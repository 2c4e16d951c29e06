add_executable(loop_twins)
davsim_kernel_sources(loop_twins kernels.asc ../main.asc)

davsim_test(polls_tests SOURCES polls_test.cpp LIBRARIES davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(polls_tests PRIVATE
    LOOPS_PROGRAM="$<TARGET_FILE:loop_twins>"
    LOOPS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/kernels.asc")
add_dependencies(polls_tests davsim davsim_cc loop_twins)
