#ifndef EVERPROF_WORKLOAD_H
#define EVERPROF_WORKLOAD_H

#ifdef __cplusplus
extern "C" {
#endif

/// Does the same work at each call, and returns a checksum of it. Several
/// threads may call it at once.
__attribute__((visibility("default"))) unsigned long workload(unsigned rounds);

#ifdef __cplusplus
}
#endif

#endif
