add_executable(thread_twins)
davsim_kernel_sources(thread_twins twins.asc)

add_test(NAME thread_findings COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/threads_test.py)
set_tests_properties(thread_findings PROPERTIES
    TIMEOUT 300 ENVIRONMENT "DAVSIM=$<TARGET_FILE:davsim>;TWINS=$<TARGET_FILE:thread_twins>")
