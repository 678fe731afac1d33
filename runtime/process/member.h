// How one module asks another for something. A change here needs a new
// EP_PROCESS_VERSION.

#ifndef EVERPROF_MEMBER_H
#define EVERPROF_MEMBER_H

#include "../format/parse.h"
#include "../include/everprof.h"
#include "../profile/sink.h"

/// What one module can ask of all. Some have an argument of the type named.
enum ep_verb {
  EP_START,     ///< Record in the current destination, even if waiting to.
  EP_RESTORE,   ///< If the profile has been removed, make it anew.
  EP_CHECK,     ///< EP_MISSING if it has; EP_NULL if there is no telling.
  EP_RESET,     ///< Drop the counts not yet permanent, and end a discard.
  EP_SAVE,      ///< Make the counts permanent.
  EP_DISCARD,   ///< Drop them, and all that follow, until a reset.
  EP_SETTLE,    ///< If started, have them all in the file of the destination.
  EP_FLUSH,     ///< Put them on stable storage.
  EP_EXPORT,    ///< struct ep_export
  EP_IMPORT,    ///< struct ep_import
  EP_DESCRIBE,  ///< struct ep_description
  EP_FORKED,    ///< This is now the child of a fork.
  EP_HAND_OVER, ///< For a module that has finished: see handover.h.
};

/// A module, as the others see it. `perform` needs the process lock. It may let
/// that go for a while, but the module then stays in the list.
struct ep_member {
  struct ep_member *newer, *older;
  ep_error (*perform)(enum ep_verb verb, void *argument);
};

/// Measures or writes, module after module, the counts since the last reset.
struct ep_export {
  struct ep_sink *sink; ///< Null to measure only.
  uint64_t version;     ///< Set by the first module; others must agree.
  uint64_t size;
};

/// Offers a profile to each module until one recognises it.
struct ep_import {
  const struct ep_profile *profile;
  const uint8_t *bytes; ///< From its header on.
  bool merge;           ///< False to check only.
  bool recognised;
};

struct ep_listed_module {
  enum everprof_state state;
  uint64_t identity;
  char path[EP_PATH_MAX], profile[EP_PATH_MAX];
};

/// Counts the modules that have counters, and lists them if there is room.
struct ep_description {
  struct ep_listed_module *modules;
  size_t count;
};

#endif
