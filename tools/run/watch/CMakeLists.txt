add_library(davsim_watch STATIC request.cpp sightings.cpp watching.cpp)
target_link_libraries(davsim_watch PRIVATE davsim_data davsim_isa nlohmann_json::nlohmann_json)
