davsim_test(run_test SOURCES log_test.cpp run_test.cpp
    LIBRARIES davsim_choices davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(run_test PRIVATE
    SCRIPTED_HOST="$<TARGET_FILE:scripted_host>" CONFIGS="${PROJECT_SOURCE_DIR}/configs")
target_compile_options(run_test PRIVATE -O0)
add_dependencies(run_test davsim scripted_host)
