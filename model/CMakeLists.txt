# Each uses only those before it. Only the last two need SystemC, so that a command can check a config without it.
add_subdirectory(base)
add_subdirectory(vector)
add_subdirectory(hardware)
add_subdirectory(observers)
