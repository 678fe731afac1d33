// Puts open calls in the order of their stacks. A call is put below another
// only if the counts show that it has led there. So a stack ends where its
// function has been called through a pointer or by code without counters, and
// where there is no telling which of several threads has gone which way.

#ifndef EVERPROF_STACKS_STACKS_H
#define EVERPROF_STACKS_STACKS_H

#include "open_calls.h"

struct frame {
  const struct source_path *file; ///< Null if the binary is damaged.
  uint32_t line;
  const char *function, *module;
  uint64_t depth;   ///< More than 1 in a recursion.
  bool is_doubtful; ///< It may have been left by an exception, longjmp or exit.
};

struct stack {
  EP_LIST(struct frame) frames; ///< The innermost first.
  uint64_t count;               ///< Of threads that are just there.
  bool is_in_pointer_call;      ///< Another stack may go on from its innermost.
  uint64_t begun;               ///< How often that call has been.
};

/// Where some processes are, or were when they ended.
struct stop {
  const char *test;             ///< Or null.
  EP_LIST(struct stack) stacks; ///< Those in doubt come last.
  uint64_t left_calls;
  bool is_running, has_hits;
};

struct stops {
  EP_LIST(struct stop) list;
  bool has_scenes;                  ///< There was something to look at.
  const char *module_without_sites; ///< Or null.
};

/// Fills `stacks` and `left_calls`.
void find_stacks(struct open_calls *calls, bool keeps_left_calls,
                 struct stop *stop);

#endif
