target_sources(davsim_cc PRIVATE boundary.cpp early_instantiation.cpp entry.cpp lookups.cpp record.cpp resume.cpp use_order.cpp)
target_link_libraries(davsim_cc PRIVATE davsim_cache nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
