# Names what davsim consists of: the runtime, and each program that tools/ puts into bin/ or libexec/.

# Adds those of `folder`, and of the folders below it, to DAVSIM_PROGRAMS.
function(davsim_find_programs folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        get_target_property(type ${target} TYPE)
        if(type STREQUAL EXECUTABLE)
            list(APPEND DAVSIM_PROGRAMS ${target})
        endif()
    endforeach()
    get_directory_property(below DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(child IN LISTS below)
        davsim_find_programs(${child})
    endforeach()
    set(DAVSIM_PROGRAMS ${DAVSIM_PROGRAMS} PARENT_SCOPE)
endfunction()

set(DAVSIM_PROGRAMS "")
davsim_find_programs(${PROJECT_SOURCE_DIR}/runtime/host)
davsim_find_programs(${PROJECT_SOURCE_DIR}/tools)
add_custom_target(davsim_product)
add_dependencies(davsim_product davsim_runtime davsim_tiling ${DAVSIM_PROGRAMS})
# `davsim cc` names it on every link line.
add_dependencies(davsim davsim_tiling)

# The same and the examples. A project that holds this one may want the name for itself.
if(PROJECT_IS_TOP_LEVEL OR DAVSIM_BUILD_EXAMPLES)
    add_custom_target(product)
    add_dependencies(product davsim_product)
endif()

# The names that find_package gives too.
add_executable(davsim::davsim ALIAS davsim)
add_executable(davsim::cc ALIAS davsim_cc)
add_library(davsim::runtime ALIAS davsim_runtime)
set_target_properties(davsim_cc PROPERTIES EXPORT_NAME cc)
set_target_properties(davsim_runtime PROPERTIES
    EXPORT_NAME runtime DAVSIM_BUILTINS ${DAVSIM_BUILTINS} EXPORT_PROPERTIES DAVSIM_BUILTINS)
