add_executable(values_twins)
davsim_kernel_sources(values_twins kernels.asc ../main.asc)

davsim_test(values_tests SOURCES values_test.cpp LIBRARIES davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(values_tests PRIVATE
    VALUES_PROGRAM="$<TARGET_FILE:values_twins>"
    VALUES_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/kernels.asc")
add_dependencies(values_tests davsim davsim_cc values_twins)
