add_subdirectory(checks)
add_subdirectory(config)
add_subdirectory(vector)

davsim_test(model_tests
    SOURCES advice_test.cpp bench.cpp chip_test.cpp cross_core_test.cpp cube_test.cpp data_worker_test.cpp
        dispatcher_test.cpp doubts_test.cpp memory_system_test.cpp pipes_test.cpp profile_test.cpp published_test.cpp
        races_test.cpp random_program.cpp range_map_test.cpp simt_test.cpp timeline_test.cpp
    LIBRARIES davsim_model)
target_compile_definitions(model_tests PRIVATE DAVSIM_CONFIGS="${PROJECT_SOURCE_DIR}/configs")
