// Copies a module's counts out to a buffer or a snapshot, and in from a buffer.
// All need the process lock, and a module that is counting.

#ifndef EVERPROF_EXCHANGE_H
#define EVERPROF_EXCHANGE_H

#include "module.h"

/// Returns EP_FOREIGN, with a message, if the module has to be left out. An
/// error in writing is left in the sink.
EP_PRIVATE ep_error ep_export_counts(struct ep_module *module,
                                     struct ep_export *export);

/// Brings up to date the lists of values that the module's records lead to.
EP_PRIVATE void ep_show_values(struct ep_module *module);

/// Does nothing unless the profile is this module's, and no other has taken it.
EP_PRIVATE ep_error ep_import_counts(struct ep_module *module,
                                     struct ep_import *import);

#endif
