# CMake reads this once, after it has found the compiler.
execute_process(COMMAND "${CMAKE_ASC_COMPILER}" --version RESULT_VARIABLE _asc_status OUTPUT_QUIET)
if(NOT _asc_status EQUAL 0)
    message(FATAL_ERROR "The ASC compiler '${CMAKE_ASC_COMPILER}' does not run: ${_asc_status}")
endif()
set(CMAKE_ASC_COMPILER_WORKS 1 CACHE INTERNAL "")
