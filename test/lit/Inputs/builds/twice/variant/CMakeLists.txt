add_subdirectory(inner)
