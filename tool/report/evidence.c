#include "evidence.h"

#include "inputs.h"
#include "reruns.h"

struct evidence *gather_evidence(struct request *request) {
  strings places = places_of(request);
  struct inputs found = find_inputs(request, places);

  drop_replaced_runs(&found.recorded.tests);
  struct evidence self = {request, .recorded = found.recorded};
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
