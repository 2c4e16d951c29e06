if(NOT DAVSIM_BUILD_EXAMPLES)
    return()
endif()

add_library(page_kernels MODULE)
davsim_kernel_sources(page_kernels kernels.asc)
add_executable(write_page write_page.cpp)
target_link_libraries(write_page PRIVATE davsim_page)
target_compile_options(write_page PRIVATE -O0)

# The system's Python has the Selenium that goes with the system's ChromeDriver.
add_test(NAME page_test COMMAND /usr/bin/python3 -B -m pytest -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set(programs davsim grouped_matmul page_kernels scripted_host thread_twins write_page)
foreach(program IN LISTS programs)
    string(TOUPPER ${program} name)
    set_property(TEST page_test APPEND PROPERTY ENVIRONMENT "PATH_OF_${name}=$<TARGET_FILE:${program}>")
endforeach()
set_tests_properties(page_test PROPERTIES LABELS python)
