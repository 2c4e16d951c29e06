add_subdirectory(kernel)

add_library(davsim_operators STATIC
    host/includes.cpp host/library.cpp host/registrations.cpp host/source_trees.cpp host/symbols.cpp
    case_advice.cpp case_launch.cpp case_tensors.cpp choice.cpp definition.cpp operator.cpp parameters.cpp
    plan_request.cpp planner.cpp tiling_classes.cpp tiling_fields.cpp)
# One unit, since each would parse the JSON library again.
set_target_properties(davsim_operators PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(davsim_operators PRIVATE ${PROJECT_SOURCE_DIR}/runtime/host/include)
target_link_libraries(davsim_operators
    PUBLIC davsim_cache nlohmann_json::nlohmann_json
    PRIVATE davsim_binary davsim_case davsim_config davsim_data davsim_operator_kernel davsim_support fmt::fmt
        ${CMAKE_DL_LIBS})
