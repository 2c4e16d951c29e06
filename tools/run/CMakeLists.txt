add_library(davsim_run STATIC child.cpp options.cpp report.cpp run.cpp summary.cpp)
target_compile_definitions(davsim_run PUBLIC DAVSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(davsim_run
    PUBLIC fmt::fmt
    PRIVATE davsim_choices davsim_model davsim_config Boost::program_options nlohmann_json::nlohmann_json)
