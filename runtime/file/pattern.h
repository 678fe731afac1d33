// Expands a profile file pattern, such as LLVM_PROFILE_FILE, as stock does.

#ifndef EVERPROF_PATTERN_H
#define EVERPROF_PATTERN_H

#include "../base/text.h"

#define EP_DEFAULT_PATTERN "default.profraw"

/// What the specifiers stand for.
struct ep_pattern_values {
  uint32_t pid;            ///< %p, and the pool slot of %Nm
  const char *host;        ///< %h
  const char *temporary;   ///< %t; empty if TMPDIR is unset
  struct ep_span build_id; ///< %b
  uint64_t identity;       ///< %m
  const char *folder;      ///< Put before a relative path; may be empty.
};

/// Appends the path, and sets `merges` if the pattern has %m. Returns null, or
/// what is wrong with the pattern and how to mend it.
EP_PRIVATE const char *ep_pattern_expand(const char *pattern,
                                         const struct ep_pattern_values *values,
                                         struct ep_text *path, bool *merges);

/// Whether it has %p.
EP_PRIVATE bool ep_pattern_has_pid(const char *pattern);

#endif
