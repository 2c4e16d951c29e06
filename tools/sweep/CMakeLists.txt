add_library(davsim_sweep STATIC ranking.cpp sweep.cpp)
target_link_libraries(davsim_sweep PRIVATE
    davsim_config davsim_data davsim_report davsim_report_folder davsim_suite davsim_support)
