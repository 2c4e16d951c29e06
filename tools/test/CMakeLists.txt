add_library(davsim_pool STATIC pool.cpp)
target_link_libraries(davsim_pool PRIVATE fmt::fmt)

add_library(davsim_suite STATIC junit.cpp options.cpp progress.cpp runs.cpp suite.cpp test.cpp text.cpp)
target_link_libraries(davsim_suite PRIVATE
    davsim_case davsim_choices davsim_config davsim_data davsim_pool davsim_report_folder Boost::program_options
    nlohmann_json::nlohmann_json pugixml::pugixml)
