# CMake reads this once for each build tree, when ASC is first enabled.
find_program(CMAKE_ASC_COMPILER bisheng PATHS "${ASCEND_CANN_PACKAGE_PATH}/bin" NO_DEFAULT_PATH DOC "ASC compiler")
mark_as_advanced(CMAKE_ASC_COMPILER)
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
    set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)

# A project may have no other language to find these for it.
find_program(CMAKE_AR ar)
find_program(CMAKE_RANLIB ranlib)

configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in" "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
