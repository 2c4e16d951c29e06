# Joins the page's files into the C++ strings of page_frame.h. Run with -D OUTPUT=FILE -D FILES=A,B -P.
string(REPLACE "," ";" files "${FILES}")
foreach(file IN LISTS files)
    file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} text)
    cmake_path(GET file EXTENSION extension)
    string(SUBSTRING ${extension} 1 -1 kind)
    string(APPEND ${kind} "${text}")
endforeach()

set(data ")page\";\nconst char* const davsim::report::kPageAfterData = R\"page(")
string(CONFIGURE "${html}" page @ONLY)
file(WRITE ${OUTPUT} "#include \"tools/report/page_frame.h\"\n"
    "const char* const davsim::report::kPageBeforeData = R\"page(${page})page\";\n")
