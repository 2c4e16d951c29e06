# An object library, because SystemC's shared library has a main() of its own that would otherwise be chosen.
add_library(davsim_test_main OBJECT main.cpp)
target_link_libraries(davsim_test_main PUBLIC Catch2::Catch2)
target_compile_options(davsim_test_main PRIVATE -O0)

add_library(davsim_test_support STATIC command.cpp)
target_compile_definitions(davsim_test_support PRIVATE DAVSIM_COMMAND="${DAVSIM_BIN_DIR}/davsim")
