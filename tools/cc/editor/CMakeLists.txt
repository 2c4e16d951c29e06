target_sources(davsim_cc PRIVATE editor.cpp roles.cpp settings_file.cpp)
target_link_libraries(davsim_cc PRIVATE davsim_data)
