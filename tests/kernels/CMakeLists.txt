davsim_test(kernel_tests KERNELS intrinsics_test.asc language_test.asc separate_function.asc)
