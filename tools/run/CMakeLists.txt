add_library(davsim_report_folder STATIC report_folder.cpp)
target_link_libraries(davsim_report_folder PRIVATE fmt::fmt)

add_library(davsim_run STATIC
    case_traces.cpp element_name.cpp kernel_cache.cpp options.cpp profile_files.cpp report.cpp run.cpp run_case.cpp
    summary.cpp verdict.cpp)
target_compile_definitions(davsim_run PUBLIC DAVSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(davsim_run
    PUBLIC davsim_cache fmt::fmt
    PRIVATE davsim_binary davsim_case davsim_choices davsim_config davsim_data davsim_model_base davsim_report
        davsim_operators davsim_page davsim_report_folder davsim_support davsim_watch nlohmann_json::nlohmann_json)

add_subdirectory(gdb)
add_subdirectory(watch)
