davsim_test(calls_tiling_test SOURCES calls_test.cpp LIBRARIES davsim_tiling)
