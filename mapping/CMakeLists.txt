add_library(everprof_mapping STATIC decode.c encode.c evaluate.c line_marks.c records.c)
target_include_directories(everprof_mapping PUBLIC .)
set_target_properties(everprof_mapping PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
