// What the regions next to one in the outline tell about it. An `index` is one
// into the outline, and the results are into the regions.

#ifndef EVERPROF_NEIGHBOURS_H
#define EVERPROF_NEIGHBOURS_H

#include "outline.h"

/// The region whose code a gap leads up to: one that starts at its end, or else
/// the one around it. Clang means to give the gap that count, but after a block
/// with a jump in it, may give it an older one. Returns EP_NONE for the gap
/// that holds all the cases of a switch.
uint32_t ep_code_after_gap(const struct ep_region *regions,
                           const ep_outline *outline, size_t index);

/// A region that starts in a macro and ends outside it is stored in pieces. If
/// this is such a second piece, returns the first. Else EP_NONE.
uint32_t ep_first_piece(const struct ep_region *regions,
                        const ep_outline *outline, size_t index);

/// Where the code is of each region in the function's own file. One that ends
/// in a macro stops at the macro's name, but from LLVM 22 on, the code of the
/// arguments is said to be after it. The caller frees the result.
struct ep_range *ep_find_ranges(const struct ep_mapping *mapping,
                                const ep_outline *outline);

#endif
