add_executable(twins)
davsim_kernel_sources(twins
    accessors.asc atomics.asc bounds.asc cross_core.asc cube_races.asc flags.asc main.asc quiet.asc unwritten.asc vector_races.asc)

add_library(drop_pair MODULE drop_pair.cpp)
target_include_directories(drop_pair PRIVATE ${PROJECT_SOURCE_DIR}/runtime/device)
target_link_libraries(drop_pair PRIVATE ${CMAKE_DL_LIBS})

davsim_test(findings_tests SOURCES twins_test.cpp LIBRARIES davsim_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(findings_tests PRIVATE
    TWINS_PROGRAM="$<TARGET_FILE:twins>"
    TWINS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(findings_tests davsim davsim_cc twins)

if(DAVSIM_BUILD_EXAMPLES)
    davsim_test(mutation_tests SOURCES mutation_test.cpp LIBRARIES davsim_test_support nlohmann_json::nlohmann_json)
    target_compile_definitions(mutation_tests PRIVATE
        DROP_PAIR_LIBRARY="$<TARGET_FILE:drop_pair>"
        EXAMPLES_FOLDER="${DAVSIM_BIN_DIR}")
    add_dependencies(mutation_tests davsim drop_pair group_quant grouped_matmul quant_matmul quant_mx softmax)
endif()

add_subdirectory(buffers)
add_subdirectory(hosts)
add_subdirectory(polls)
add_subdirectory(state)
add_subdirectory(sync)
add_subdirectory(threads)
add_subdirectory(values)
