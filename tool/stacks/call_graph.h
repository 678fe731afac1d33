// Ties each open site to the function that it has called by name, if that has
// open calls too. Functions that are in the middle of each other, by recursion,
// form one *group*; any other is a group by itself.

#ifndef EVERPROF_STACKS_CALL_GRAPH_H
#define EVERPROF_STACKS_CALL_GRAPH_H

#include "open_calls.h"

typedef EP_LIST(struct open_site *) site_list;

struct group {
  site_list outward; ///< Its sites that call no function of the group.
  site_list inward;  ///< The others.
  site_list callers; ///< The sites of other groups that call it.
  struct bounds caught;
  uint64_t extra_returns;
};

/// A group comes after those that it calls.
typedef EP_LIST(struct group) groups;

/// Sets each site's `callee`, and each function's `group`.
groups find_groups(struct open_calls *calls);
void free_groups(groups all);

#endif
