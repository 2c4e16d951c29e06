add_library(davsim_report STATIC csv.cpp table.cpp timeline.cpp trace.cpp vendor_tables.cpp waveform.cpp)
target_link_libraries(davsim_report PUBLIC fmt::fmt nlohmann_json::nlohmann_json)
add_subdirectory(page)
