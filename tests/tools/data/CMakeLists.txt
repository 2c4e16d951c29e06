davsim_test(data_test SOURCES files_test.cpp values_test.cpp LIBRARIES davsim_data davsim_test_support)
