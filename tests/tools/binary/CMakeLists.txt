davsim_test(binary_tests
    SOURCES loading_test.cpp reader_test.cpp
    LIBRARIES davsim_binary davsim_runtime davsim_test_support ${CMAKE_DL_LIBS})
target_compile_definitions(binary_tests PRIVATE
    SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
    RUNTIME_LIBRARY="$<TARGET_FILE:davsim_runtime>")
add_dependencies(binary_tests davsim davsim_cc)
