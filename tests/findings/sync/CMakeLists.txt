davsim_test(sync_findings_tests
    SOURCES order_test.cpp rules_test.cpp ${PROJECT_SOURCE_DIR}/tests/model/bench.cpp
    LIBRARIES davsim_model)
target_compile_definitions(sync_findings_tests PRIVATE DAVSIM_CONFIGS="${PROJECT_SOURCE_DIR}/configs")
