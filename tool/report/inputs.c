// Finds what a report is to be made from, and takes it through the first steps.

#include "report.h"

#include "../saved/database.h"

/// A hidden one may be what a kill has left half written.
static bool is_whole_saved_report(const char *path) {
  return *base_name(path) != '.' && is_saved_report(path);
}

/// A folder stands for its saved reports only if it has no profiles, of which
/// those might be made. The usual place never does.
static bool find_inputs(char **places, bool are_named, struct recorded *found,
                        strings *saved) {
  bool is_complete = true;
  for (; *places; ++places) {
    size_t before = found->profiles.count + found->tests.count;
    if (is_saved_report(*places))
      APPEND(*saved, *places);
    else if (!find_recorded(*places, found))
      is_complete = false;
    else if (found->profiles.count + found->tests.count == before && are_named)
      find_files(*places, is_whole_saved_report, saved);
  }
  drop_repeated_files(&found->profiles);
  drop_repeated_files(&found->tests);
  drop_repeated_files(saved);
  return is_complete;
}

bool read_inputs(struct report *report, char **places) {
  char *usual[] = {(char *)report->options.folder, NULL};
  bool are_named = *places;
  places = *places ? places : *usual ? usual : default_places();
  report->installation = find_installation();
  struct recorded found = {0};
  strings saved = {0};
  report->is_incomplete = !find_inputs(places, are_named, &found, &saved);
  if (found.profiles.count || found.tests.count)
    check_binary_places(&report->options);
  collect_profiles(report, found);
  if (!report->modules.list.count && !saved.count && !report->is_incomplete) {
    warn("there is no *.profraw in '%s'; 'everprof doctor' shows whether the "
         "programs are instrumented",
         *places);
    return false;
  }
  locate_binaries(report);
  report->has_binaries = report->modules.list.count || report->unrun.count;
  collect_shards(report, saved);
  report->is_coverage |= report->shards.count;
  if (!report->modules.list.count && !report->shards.count)
    warn("no profile is left to report on");
  return report->modules.list.count || report->shards.count;
}
