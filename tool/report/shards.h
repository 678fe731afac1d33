// Decides what counts of the saved reports: each recording once, and of each
// source one version.

#ifndef EVERPROF_REPORT_SHARDS_H
#define EVERPROF_REPORT_SHARDS_H

#include "request.h"
#include "saved/shard.h"

typedef EP_LIST(struct shard *) shards;

/// `has_binaries` says that the report has binaries too. Those are taken to be
/// built from the sources on disk.
shards read_shards(struct request *request, strings paths, bool has_binaries);

#endif
