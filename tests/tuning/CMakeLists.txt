davsim_test(tuning_test SOURCES tuning_test.cpp LIBRARIES davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(tuning_test PRIVATE TUNING="$<TARGET_FILE:tuning>")
add_dependencies(tuning_test davsim tuning)

add_test(NAME tuning_case COMMAND davsim test ${PROJECT_SOURCE_DIR}/examples/tuning)
set_tests_properties(tuning_case PROPERTIES ENVIRONMENT DAVSIM_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)

davsim_pytest(operator_tutorial tests/tuning)
add_test(NAME example_operators COMMAND davsim test ${PROJECT_SOURCE_DIR}/examples/operators)
set_tests_properties(example_operators PROPERTIES ENVIRONMENT DAVSIM_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)
