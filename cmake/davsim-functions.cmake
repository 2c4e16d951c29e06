# The functions that projects use, after find_package(davsim) or add_subdirectory; see docs/installing.md.
# They run in the caller's scope, so they reach davsim only through its targets.
cmake_policy(VERSION 3.25)

# Parses the calling function's arguments into arg_*, and refuses those that it does not know.
macro(_davsim_parse function single multiple)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "${single}" "${multiple}")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "${function}: unexpected '${arg_UNPARSED_ARGUMENTS}'; the keywords are ${single} ${multiple}")
    endif()
endmacro()

# Compiles arg_SOURCES with `davsim cc`, and sets `objects` to the results.
function(_davsim_compile target)
    if(NOT arg_SOURCES)
        message(FATAL_ERROR "${target} has no SOURCES")
    endif()
    set(flags -O2 -fPIC)
    foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        list(APPEND flags -I${folder})
    endforeach()
    list(TRANSFORM arg_DEFINITIONS REPLACE "^(-D)?(.+)" "-D\\2")
    list(APPEND flags ${arg_DEFINITIONS} ${arg_OPTIONS})

    set(object_folder ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.kernels)
    set(objects "")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME name)
        # Sources in different folders may share a name.
        string(MD5 hash ${source})
        string(SUBSTRING ${hash} 0 8 hash)
        set(object ${object_folder}/${hash}-${name}.o)
        add_custom_command(
            OUTPUT ${object}
            COMMAND ${CMAKE_COMMAND} -E make_directory ${object_folder}
            COMMAND davsim::cc ${flags} -MD -MF ${object}.d -c ${source} -o ${object}
            DEPENDS ${source} davsim::cc
            DEPFILE ${object}.d
            COMMENT "Compiling kernel source ${name}"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND objects ${object})
    endforeach()
    set(objects ${objects} PARENT_SCOPE)
endfunction()

# Compiles arg_SOURCES likewise, and links them into a target that the project's own compiler links.
function(_davsim_compile_into target)
    _davsim_compile(${target})
    target_sources(${target} PRIVATE ${objects})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(${target} PRIVATE davsim::runtime $<TARGET_PROPERTY:davsim::runtime,DAVSIM_BUILTINS>)
endfunction()

# compile_commands.json leaves custom commands out, so a target that is never built lists arg_SOURCES for editors.
function(_davsim_list_for_editors name)
    list(FILTER arg_SOURCES INCLUDE REGEX "[.](asc|cce|cpp|cc|cxx)$")
    if(NOT CMAKE_EXPORT_COMPILE_COMMANDS OR NOT CMAKE_CXX_COMPILER_LOADED OR NOT arg_SOURCES)
        return()
    endif()
    set(target ${name}_for_editors)
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
    set_source_files_properties(${arg_SOURCES} PROPERTIES LANGUAGE CXX)
    set_target_properties(${target} PROPERTIES CXX_STANDARD 17 CXX_SCAN_FOR_MODULES OFF UNITY_BUILD OFF)
    target_include_directories(${target} PRIVATE ${arg_INCLUDE_DIRECTORIES})
    target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
    # As one group, or CMake would drop a flag that repeats, such as -include.
    set(options -xasc ${arg_OPTIONS})
    list(JOIN options "' '" options)
    target_compile_options(${target} PRIVATE "SHELL:'${options}'")
endfunction()

# davsim_add_kernel(NAME SOURCES file... [INCLUDE_DIRECTORIES folder...] [DEFINITIONS macro...] [OPTIONS flag...])
function(davsim_add_kernel name)
    _davsim_parse(davsim_add_kernel "" "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS")
    _davsim_compile(${name})
    _davsim_list_for_editors(${name})
    set(binary ${CMAKE_CURRENT_BINARY_DIR}/${name}.so)
    add_custom_command(
        OUTPUT ${binary}
        COMMAND davsim::cc -shared ${objects} ${arg_OPTIONS} -o ${binary}
        DEPENDS ${objects} davsim::cc davsim::runtime davsim::tiling
        COMMENT "Linking kernel binary ${name}.so"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${name} ALL DEPENDS ${binary})
    set_target_properties(${name} PROPERTIES DAVSIM_KERNEL_FILE ${binary})
endfunction()

# davsim_add_executable takes the same arguments, and makes an ordinary executable target.
function(davsim_add_executable name)
    _davsim_parse(davsim_add_executable "" "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS")
    add_executable(${name})
    _davsim_compile_into(${name})
    _davsim_list_for_editors(${name})
    target_link_libraries(${name} PRIVATE davsim::tiling)
endfunction()

# davsim_add_test(NAME CASE file [KERNEL target] [OPTIONS option...])
function(davsim_add_test name)
    _davsim_parse(davsim_add_test "CASE;KERNEL" "OPTIONS")
    if(NOT arg_CASE)
        message(FATAL_ERROR "davsim_add_test: ${name} has no CASE")
    endif()
    cmake_path(ABSOLUTE_PATH arg_CASE NORMALIZE)
    if(DEFINED arg_KERNEL)
        if(TARGET ${arg_KERNEL})
            get_target_property(binary ${arg_KERNEL} DAVSIM_KERNEL_FILE)
        endif()
        if(NOT TARGET ${arg_KERNEL} OR NOT binary)
            message(FATAL_ERROR "davsim_add_test: KERNEL ${arg_KERNEL} must come from an earlier davsim_add_kernel")
        endif()
        list(APPEND arg_OPTIONS --kernel ${binary})
    endif()
    add_test(NAME ${name} COMMAND davsim::davsim run ${arg_OPTIONS} ${arg_CASE})

    # The test needs all of davsim, even if its folder was added with EXCLUDE_FROM_ALL.
    if(TARGET davsim_product AND NOT TARGET davsim_for_tests)
        add_custom_target(davsim_for_tests ALL)
        add_dependencies(davsim_for_tests davsim_product)
    endif()
endfunction()
