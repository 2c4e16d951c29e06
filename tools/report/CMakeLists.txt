add_library(davsim_report STATIC csv.cpp)
target_link_libraries(davsim_report PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
add_subdirectory(page)
