add_executable(state_twins)
davsim_kernel_sources(state_twins kernels.asc)

davsim_test(state_tests SOURCES state_test.cpp LIBRARIES davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(state_tests PRIVATE
    STATE_PROGRAM="$<TARGET_FILE:state_twins>"
    STATE_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/kernels.asc")
add_dependencies(state_tests davsim davsim_cc state_twins)
