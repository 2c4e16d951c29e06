# What baselines share with `davsim diff`.
add_library(davsim_growth STATIC growth.cpp test_result.cpp)
target_link_libraries(davsim_growth
    PUBLIC nlohmann_json::nlohmann_json
    PRIVATE davsim_report_folder davsim_support fmt::fmt)

add_library(davsim_diff STATIC comparison.cpp diff.cpp measures.cpp suites.cpp)
target_link_libraries(davsim_diff PRIVATE davsim_growth davsim_report davsim_support)
