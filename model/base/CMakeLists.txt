add_library(davsim_config STATIC
    config/config.cpp
    config/load.cpp
    config/retired_keys.cpp
    config/spelling.cpp
    config/toml_file.cpp)
target_link_libraries(davsim_config PRIVATE fmt::fmt tomlplusplus::tomlplusplus)

add_library(davsim_model_base STATIC
    chip/global_memory.cpp
    chip/paths.cpp
    chip/synchronisation.cpp
    containers/address_set.cpp
    events/command.cpp
    events/thread_events.cpp
    results/doubt.cpp
    results/finding.cpp
    results/frames.cpp
    settings/instruction_timings.cpp
    settings/path_timing.cpp
    settings/settings.cpp
    settings/simt_settings.cpp
    settings/vector_settings.cpp)
target_link_libraries(davsim_model_base PUBLIC davsim_config davsim_isa fmt::fmt)
