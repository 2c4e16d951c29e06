add_executable(davsim_worker
    arrays.cpp binaries.cpp channel.cpp main.cpp memories.cpp operators.cpp session.cpp values.cpp)
target_link_libraries(davsim_worker PRIVATE
    davsim_binary davsim_case davsim_choices davsim_config davsim_data davsim_model_base davsim_operators
    davsim_report_folder davsim_run davsim_runtime davsim_trace_request nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_target_properties(davsim_worker PROPERTIES
    OUTPUT_NAME davsim-worker RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
