target_sources(davsim_tiling PRIVATE
    answer.cpp
    elementwise.cpp
    kernel_forms.cpp
    layer_norm.cpp
    layout.cpp
    normalization.cpp
    quantization.cpp
    reduce.cpp
    softmax.cpp
    sort.cpp
    transpose.cpp)
