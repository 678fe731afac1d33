// What a module does in the child of a fork. The parent does nothing.

#ifndef EVERPROF_FORK_H
#define EVERPROF_FORK_H

#include "module.h"

/// The fork handler. The first to run asks every module for ep_adopt_child.
EP_PRIVATE void ep_after_fork(void);

/// Whether a module without that handler has yet to learn of a fork.
static inline bool ep_has_missed_fork(const struct ep_module *module) {
  return module->lacks_fork_handler && !module->process->is_sandboxed &&
         module->adopted != ep_incarnation(&module->process->forks);
}

/// Does the handler's work for this module, unless that would have to wait.
EP_PRIVATE void ep_notice_fork(void *unused);

/// Leaves the counts so far to the parent, and claims lanes for the child. It
/// needs the process lock, and a module that is counting.
EP_PRIVATE void ep_adopt_child(struct ep_module *module);

#endif
