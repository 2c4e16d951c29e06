add_executable(buffer_twins)
davsim_kernel_sources(buffer_twins twins.asc)

davsim_test(buffers_tests SOURCES buffers_test.cpp LIBRARIES davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(buffers_tests PRIVATE
    BUFFER_TWINS="$<TARGET_FILE:buffer_twins>"
    BUFFER_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/twins.asc")
add_dependencies(buffers_tests davsim davsim_cc buffer_twins)
