add_library(case_kernels MODULE)
davsim_kernel_sources(case_kernels kernels.asc)

davsim_test(case_test SOURCES cache_test.cpp reader_test.cpp run_case_test.cpp
    LIBRARIES davsim_case davsim_data davsim_test_support fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(case_test PRIVATE CASE_KERNELS="$<TARGET_FILE:case_kernels>")
add_dependencies(case_test case_kernels davsim davsim_case_host davsim_cc)

if(DAVSIM_BUILD_EXAMPLES)
    add_test(NAME example_cases COMMAND davsim test ${PROJECT_SOURCE_DIR}/examples/cases)
    set_tests_properties(example_cases PROPERTIES ENVIRONMENT DAVSIM_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)
endif()
