add_library(davsim_suite STATIC junit.cpp options.cpp progress.cpp runs.cpp suite.cpp test.cpp)
target_link_libraries(davsim_suite PRIVATE
    davsim_case davsim_choices davsim_config davsim_data davsim_report_folder davsim_support
    nlohmann_json::nlohmann_json pugixml::pugixml)
