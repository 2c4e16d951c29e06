# The scripts share one scope, and main.js comes last.
set(files page.html page.css
    common.js navigation.js verdict.js findings.js mismatch_map.js outputs.js traces.js advice.js operator.js
    timeline_data.js timeline_paint.js timeline_words.js timeline_view.js timeline_failure.js timeline.js
    pipes.js roofline.js source.js vector.js simt.js ub.js about.js main.js)
list(JOIN files "," names)
set(frame ${CMAKE_CURRENT_BINARY_DIR}/page_frame.cpp)
add_custom_command(OUTPUT ${frame}
    COMMAND ${CMAKE_COMMAND} -D OUTPUT=${frame} -D FILES=${names} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake ${files} VERBATIM)

add_library(davsim_page STATIC ${frame} ../page.cpp ../page_room.cpp ../page_sources.cpp ../page_timeline.cpp)
target_link_libraries(davsim_page PUBLIC nlohmann_json::nlohmann_json PRIVATE fmt::fmt)
