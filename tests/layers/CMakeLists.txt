add_test(NAME layers COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.py ${PROJECT_SOURCE_DIR})
add_test(NAME layers_check_can_fail COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check_layers_test.py)
