add_test(NAME slurm_test COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/slurm_test.py)
set_tests_properties(slurm_test PROPERTIES TIMEOUT 300 ENVIRONMENT DAVSIM=$<TARGET_FILE:davsim>)
