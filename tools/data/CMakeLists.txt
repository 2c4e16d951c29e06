add_library(davsim_data STATIC
    compare.cpp files.cpp foreign_formats.cpp mismatch_map.cpp npy.cpp pattern.cpp random.cpp tensor.cpp
    whole_file.cpp)
target_link_libraries(davsim_data PUBLIC fmt::fmt PRIVATE davsim_isa)
