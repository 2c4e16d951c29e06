add_executable(instruction_table instruction_table.cpp)
target_link_libraries(instruction_table PRIVATE davsim_model_base)
target_compile_definitions(instruction_table PRIVATE DAVSIM_CONFIGS="${PROJECT_SOURCE_DIR}/configs")

set(page ${PROJECT_SOURCE_DIR}/docs/instruction-table.md)
add_custom_target(update_instruction_table COMMAND instruction_table > ${page})
add_test(NAME instruction_table_is_current COMMAND sh -c "\"$0\" | diff \"$1\" -" $<TARGET_FILE:instruction_table> ${page})
