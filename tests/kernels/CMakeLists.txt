davsim_test(kernel_tests KERNELS convolution_test.asc core_types_test.asc intrinsics_test.asc language_test.asc operations_test.asc separate_function.asc)
