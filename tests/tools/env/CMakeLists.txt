davsim_test(env_test SOURCES env_test.cpp LIBRARIES davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(env_test PRIVATE ASC_PROJECT="${CMAKE_CURRENT_SOURCE_DIR}/project")
add_dependencies(env_test davsim davsim_cc davsim_runtime)
