add_library(${name} SHARED "${PROJECT_SOURCE_DIR}/../../lib.c")
target_compile_definitions(${name} PRIVATE NAME=${name})
