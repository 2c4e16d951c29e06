if(NOT DAVSIM_BUILD_EXAMPLES)
    return()
endif()

davsim_test(page_test SOURCES browser.cpp page_test.cpp LIBRARIES davsim_page davsim_test_support fmt::fmt)
target_compile_definitions(page_test PRIVATE
    SCRIPTED_HOST="$<TARGET_FILE:scripted_host>" MATMUL="$<TARGET_FILE:grouped_matmul>"
    CASE_KERNELS="$<TARGET_FILE:case_kernels>" THREAD_TWINS="$<TARGET_FILE:thread_twins>")
target_compile_options(page_test PRIVATE -O0)
add_dependencies(page_test case_kernels davsim davsim_case_host grouped_matmul scripted_host thread_twins)
