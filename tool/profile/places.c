#include "places.h"

#include "../files.h"

char **default_places(void) {
  static char *places[2];
  places[0] = is_folder(DEFAULT_FOLDER) ? DEFAULT_FOLDER : ".";
  return places;
}

static bool is_profile_name(const char *path) {
  return ends_with(path, ".profraw");
}

bool find_profiles(char **places, strings *paths) {
  bool complete = true;
  for (; *places; ++places)
    complete &= find_files(*places, is_profile_name, paths);
  drop_repeated_files(paths);
  return complete;
}
