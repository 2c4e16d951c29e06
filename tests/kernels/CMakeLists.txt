davsim_test(kernel_tests
    KERNELS core_types_test.asc cube_test.asc debugging_test.asc intrinsics_test.asc language_test.asc
        operations_test.asc separate_function.asc timing_test.asc vector_memory_test.asc)
