#include "left_calls.h"

struct sum {
  struct bounds open;
  uint64_t live;
};

static struct sum sum_of(site_list sites, bool only_with_handler) {
  struct sum sum = {0};
  for (size_t i = 0; i < sites.count; ++i) {
    const struct open_site *it = sites.items[i];
    if (only_with_handler && !it->calls.has_handler)
      continue;
    sum.open.least += it->open.least;
    sum.open.most += it->open.most;
    sum.live += it->live;
  }
  return sum;
}

struct round {
  bool has_changed;
  /// Nothing changes any more, so sites that exceed a limit together are in
  /// doubt.
  bool is_last;
};

/// No more than `most` of the sites' calls are live in all.
static void limit(struct round *round, site_list sites, bool only_with_handler,
                  uint64_t most) {
  bool is_exceeded = sum_of(sites, only_with_handler).live > most;
  for (size_t i = 0; is_exceeded && i < sites.count; ++i) {
    struct open_site *it = sites.items[i];
    if (only_with_handler && !it->calls.has_handler)
      continue;
    round->has_changed |= it->live > most;
    it->live = MIN(it->live, most);
    it->is_doubtful |= round->is_last;
  }
}

/// How often the group is known to have been left.
static uint64_t escapes_from(const struct group *group) {
  struct sum own = sum_of(group->outward, false);
  return minus(own.open.most - own.live,
               group->caught.least + group->extra_returns);
}

static void limit_by_handlers(struct round *round, const struct group *group) {
  if (!group->caught.most)
    return;
  // In a recursion, an exception can pass through the group and be caught in
  // it.
  bool only_with_handler = !group->inward.count;
  limit(round, group->outward, only_with_handler,
        minus(sum_of(group->outward, only_with_handler).open.least,
              group->caught.most));
}

/// The group may also be running, with no open call of its own.
static void limit_callers(struct round *round, const struct group *group) {
  uint64_t escapes = escapes_from(group);
  if (escapes)
    limit(round, group->callers, false,
          MAX(sum_of(group->outward, false).live,
              minus(sum_of(group->callers, false).open.least, escapes)));
}

/// The group may also have been called through a pointer, or start a thread.
static void limit_by_callers(struct round *round, const struct group *group) {
  struct sum callers = sum_of(group->callers, false);
  if (callers.live < callers.open.least)
    limit(round, group->outward, false,
          callers.live + minus(sum_of(group->outward, false).open.least,
                               group->caught.most + callers.open.most));
}

static void limit_recursion(const struct group *group) {
  struct sum own = sum_of(group->outward, false);
  for (size_t i = 0; own.live < own.open.least && i < group->inward.count;
       ++i) {
    struct open_site *it = group->inward.items[i];
    it->is_doubtful = true;
    if (!own.live && !sum_of(group->callers, false).live)
      it->live = 0;
  }
}

void find_left_calls(struct open_calls *calls, groups all) {
  enum { MOST_ROUNDS = 16 };
  for (size_t i = 0; i < calls->sites.count; ++i) {
    struct open_site *it = &calls->sites.items[i];
    it->live = it->calls.departure == EP_STAYS ? it->open.least : 0;
  }
  struct round round = {.has_changed = true};
  for (unsigned count = 0; !round.is_last; ++count) {
    round =
        (struct round){.is_last = !round.has_changed || count == MOST_ROUNDS};
    for (size_t i = 0; i < all.count; ++i) {
      limit_by_handlers(&round, &all.items[i]);
      limit_callers(&round, &all.items[i]);
    }
    for (size_t i = all.count; i--;)
      limit_by_callers(&round, &all.items[i]);
  }

  // Some may have gone out through a pointer, or through a line of several
  // calls.
  bool has_strays = false;
  EP_FOR_EACH (it, all) {
    limit_recursion(it);
    has_strays |=
        escapes_from(it) > sum_of(it->callers, false).open.most &&
        strcmp(calls->functions.items[it->outward.items[0]->function].name,
               "main") != 0;
  }
  for (size_t i = 0; has_strays && i < calls->sites.count; ++i) {
    struct open_site *it = &calls->sites.items[i];
    it->is_doubtful |= it->callee == EP_NONE ? it->calls.has_pointer_call
                                             : it->live < it->open.least &&
                                                   it->calls.callees.count > 1;
  }
}
