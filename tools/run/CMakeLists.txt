add_library(davsim_run STATIC
    child.cpp kernel_cache.cpp options.cpp report.cpp report_folder.cpp run.cpp run_case.cpp summary.cpp verdict.cpp)
target_compile_definitions(davsim_run PUBLIC DAVSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(davsim_run
    PUBLIC fmt::fmt
    PRIVATE davsim_binary davsim_case davsim_choices davsim_config davsim_data davsim_model davsim_report
        davsim_page Boost::program_options nlohmann_json::nlohmann_json)
