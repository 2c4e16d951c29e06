target_sources(davsim_cc PRIVATE
    constant.cpp
    key_choice.cpp
    scan.cpp
    template_key.cpp
    tree_files.cpp)
