// Stock keeps a site's values in a linked list, which a program can reach from
// the function's record. Ours are in slots. For such a program, this makes
// lists that are a copy of them.

#ifndef EVERPROF_VALUE_LISTS_H
#define EVERPROF_VALUE_LISTS_H

#include "../profile/image.h"

/// Points each site at a list of what it has in `counts`. `nodes` starts as
/// zeros, and is used again by the next call. If there is no memory for it, the
/// lists stay empty. The value hooks must have been started.
EP_PRIVATE void ep_list_values(const struct ep_image *image,
                               const uint8_t *counts, struct ep_span *nodes);

#endif
