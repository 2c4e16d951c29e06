add_executable(scripted_host scripted_host.cpp)
target_include_directories(scripted_host PRIVATE ${PROJECT_SOURCE_DIR}/runtime/device)
target_link_libraries(scripted_host PRIVATE davsim_runtime)

davsim_test(runtime_test
    SOURCES describe_test.cpp launch_test.cpp
    KERNELS streams_test.asc
    LIBRARIES davsim_runtime davsim_test_support)
target_compile_definitions(runtime_test PRIVATE SCRIPTED_HOST="$<TARGET_FILE:scripted_host>")
add_dependencies(runtime_test scripted_host)

davsim_test(acl_test SOURCES acl_test.cpp opdev_test.cpp toolkit_test.cpp LIBRARIES davsim_runtime)

add_executable(acl_from_c from_c.c)
set_target_properties(acl_from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(acl_from_c PRIVATE davsim_runtime)
add_test(NAME acl_from_c COMMAND acl_from_c)

add_subdirectory(operator)
