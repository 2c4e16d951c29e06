# Naive kernels beside their twins that follow the advice.
add_executable(advice_twins)
davsim_kernel_sources(advice_twins twins.asc)
add_executable(advice_tiles)
davsim_kernel_sources(advice_tiles tiles.asc)
add_executable(advice_helpers)
davsim_kernel_sources(advice_helpers helpers.asc)

davsim_test(advice_tests SOURCES advice_test.cpp LIBRARIES davsim_case davsim_operators davsim_test_support)
target_compile_definitions(advice_tests PRIVATE
    TWINS="$<TARGET_FILE:advice_twins>"
    TILES="$<TARGET_FILE:advice_tiles>"
    HELPERS="$<TARGET_FILE:advice_helpers>")
add_dependencies(advice_tests davsim advice_twins advice_tiles advice_helpers)
