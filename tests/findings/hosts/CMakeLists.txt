add_executable(host_twins)
davsim_kernel_sources(host_twins programs.asc)

davsim_test(hosts_tests SOURCES hosts_test.cpp LIBRARIES davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(hosts_tests PRIVATE
    HOSTS_PROGRAM="$<TARGET_FILE:host_twins>"
    HOSTS_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/programs.asc")
add_dependencies(hosts_tests davsim davsim_cc host_twins)
