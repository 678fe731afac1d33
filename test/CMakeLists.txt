# Callbacks must take parameters that most tests have no use for.
add_compile_options(-Wno-unused-parameter)

add_subdirectory(unit)
add_subdirectory(lit)
