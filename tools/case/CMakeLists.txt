add_library(davsim_case STATIC
    buffer.cpp case.cpp entry.cpp matrix.cpp node.cpp numbers.cpp operator_keys.cpp plan.cpp region.cpp
    shape.cpp shared_image.cpp)
target_link_libraries(davsim_case PRIVATE
    davsim_binary davsim_choices davsim_config davsim_data fmt::fmt tomlplusplus::tomlplusplus)

add_library(davsim_trace_request STATIC trace_request.cpp)
target_link_libraries(davsim_trace_request PUBLIC nlohmann_json::nlohmann_json PRIVATE davsim_data)

add_executable(davsim_case_host host.cpp)
target_link_libraries(davsim_case_host PRIVATE davsim_runtime davsim_trace_request ${CMAKE_DL_LIBS})
set_target_properties(davsim_case_host PROPERTIES
    OUTPUT_NAME davsim-case RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
