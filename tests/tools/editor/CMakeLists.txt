add_test(NAME editor_test COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/editor_test.py)
set_tests_properties(editor_test PROPERTIES TIMEOUT 300 ENVIRONMENT DAVSIM=$<TARGET_FILE:davsim>)
