#include "evidence.h"

#include "reruns.h"
#include "saved/database.h"
#include "support/files.h"

/// A hidden one may be what a kill has left half written.
static bool is_whole_saved_report(const char *path) {
  return *base_name(path) != '.' && is_saved_report(path);
}

struct inputs {
  struct recorded recorded;
  strings saved;
};

/// A folder stands for its saved reports only if it has no profiles, of which
/// those might be made. The usual place never does.
static struct inputs find_inputs(strings places, bool are_named) {
  struct inputs found = {0};
  struct recorded *recorded = &found.recorded;
  for (const char **it = places.items; it < places.items + places.count; ++it) {
    size_t before = recorded->profiles.count + recorded->tests.count;
    if (is_saved_report(*it))
      EP_APPEND(found.saved, *it);
    else if (!find_recorded(*it, recorded))
      is_incomplete = true;
    else if (recorded->profiles.count + recorded->tests.count == before &&
             are_named)
      find_files(*it, is_whole_saved_report, &found.saved);
  }
  drop_repeated_files(&recorded->profiles);
  drop_repeated_files(&recorded->tests);
  drop_repeated_files(&found.saved);
  return found;
}

struct evidence *gather_evidence(struct request *request) {
  strings places = request->inputs;
  if (!places.count)
    places = (strings){request->folder ? &request->folder : default_place(),
                       .count = 1};
  struct inputs found = find_inputs(places, request->inputs.count);

  drop_replaced_runs(&found.recorded.tests);
  struct evidence self = {.request = request};
  self.recordings = read_recordings(request, found.recorded);
  size_t modules = self.recordings.modules.list.count;
  if (!modules && !found.saved.count && !is_incomplete) {
    warn("there is no *.profraw in '%s'; 'everprof doctor' shows whether the "
         "programs are instrumented",
         *places.items);
    return NULL;
  }
  self.binaries = locate_binaries(request, &self.recordings);
  self.shards = read_shards(request, found.saved, has_binaries(&self));
  if (modules || self.shards.count)
    return memcpy(allocate(sizeof self), &self, sizeof self);
  warn("no profile is left to report on");
  return NULL;
}
