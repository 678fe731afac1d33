// Which file a module's counts are meant for, and getting a lane there.
//
// Everything here needs the process lock. A name lies in the process's work
// space, and is valid until the next one is asked for.

#ifndef EVERPROF_CLAIM_H
#define EVERPROF_CLAIM_H

#include "module.h"

/// What the module's pattern expands to.
EP_PRIVATE const struct ep_name *ep_known_name(struct ep_module *module);
/// That, or its staging file.
EP_PRIVATE const struct ep_name *ep_expanded_name(struct ep_module *module);
/// That, unless the program has given a FILE.
EP_PRIVATE const struct ep_name *ep_wanted_name(struct ep_module *module);

/// Whether the module's lane is the best that it can have for `name`.
EP_PRIVATE bool ep_has_right_lane(const struct ep_module *module,
                                  const struct ep_name *name);
/// Whether the file with the module's lane has lost its name.
EP_PRIVATE bool ep_lane_is_lost(const struct ep_module *module);

/// Claims a lane for `name`. It reports a file that it has set aside or turned
/// to, but not a failure. On success the caller closes the lane's file. Unless
/// it `is_to_be_mapped`, a lane of hits is not shared.
EP_PRIVATE ep_error ep_claim_lane(struct ep_module *module,
                                  const struct ep_name *name,
                                  bool is_to_be_mapped, struct ep_claim *claim);
/// The same for one more lane, to be mapped, in the file of the module's own.
EP_PRIVATE ep_error ep_claim_further_lane(struct ep_module *module,
                                          bool is_hasty,
                                          struct ep_claim *claim);
/// Opens that file, if it is still where it was.
EP_PRIVATE ep_error ep_open_own_file(const struct ep_module *module,
                                     struct ep_file *file);
/// Notes the file of the claim just made as the module's profile.
EP_PRIVATE void ep_remember_file(struct ep_module *module,
                                 const struct ep_name *name,
                                 const struct ep_claim *claim);

/// Whether an error leaves the file writable, though it cannot be mapped.
static inline bool ep_calls_for_deferring(ep_error error) {
  return error == EP_STREAM || error == EP_NO_MAP || error == EP_NO_LOCKS;
}

/// The heading of a message about the module and its pattern.
static inline struct ep_message ep_about(const struct ep_module *module,
                                         const struct ep_name *name,
                                         ep_error error) {
  return (struct ep_message){module->image.path, name->pattern, error};
}

#endif
