add_executable(suite_driver driver.cpp)
target_link_libraries(suite_driver PRIVATE davsim_suite)

davsim_test(suite_test SOURCES suite_test.cpp
    LIBRARIES davsim_choices davsim_test_support davsim_support fmt::fmt pugixml::pugixml)
target_compile_definitions(suite_test PRIVATE SUITE_DRIVER="$<TARGET_FILE:suite_driver>")
add_dependencies(suite_test suite_driver)
