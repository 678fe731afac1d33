#include "stacks.h"

#include "left_calls.h"

/// The inner part of a stack, as a list from its outermost frame.
struct link {
  const struct open_site *site;
  uint64_t depth;
  const struct link *inner;
};

struct part {
  const struct link *outermost;
  uint64_t count;
  uint32_t lane; ///< That it is known to be in, or 0.
};

typedef EP_LIST(struct part) parts;

struct builder {
  const struct open_calls *calls;
  parts *of_groups;   ///< Those whose outermost frame is there.
  uint64_t *unplaced; ///< For each site, of its live calls.
  EP_LIST(struct link *) links;
  struct stop *stop;
};

static uint64_t open_in_lane(const struct open_site *site, uint32_t lane) {
  for (size_t i = 0; i < site->lanes.count; ++i)
    if (site->lanes.items[i].lane == lane)
      return site->lanes.items[i].open;
  return 0;
}

static struct part extended(struct builder *self, struct part part,
                            const struct open_site *site, uint64_t depth) {
  struct link *link = EP_APPEND(self->links, allocate(sizeof *link));
  *link = (struct link){site, depth, part.outermost};
  part.outermost = link;
  if (!open_in_lane(site, part.lane))
    part.lane = site->lanes.count == 1 ? site->lanes.items->lane : 0;
  return part;
}

static uint64_t *unplaced_of(const struct builder *self,
                             const struct open_site *site) {
  return &self->unplaced[site - self->calls->sites.items];
}

/// Has as much of `part` as can go on in `caller`.
static void join(struct builder *self, struct part *part,
                 const struct open_site *caller, uint64_t most) {
  struct part joined = *part;
  joined.count = MIN(MIN(part->count, most), *unplaced_of(self, caller));
  if (!joined.count)
    return;
  part->count -= joined.count;
  *unplaced_of(self, caller) -= joined.count;
  parts *to =
      &self->of_groups[self->calls->functions.items[caller->function].group];
  EP_APPEND(*to, extended(self, joined, caller, 1));
}

/// The rest of a site's calls are the innermost of their stacks.
static void start_at(struct builder *self, const struct open_site *site) {
  join(self, &(struct part){.count = UINT64_MAX}, site, UINT64_MAX);
}

static void finish(const struct builder *self, struct part part) {
  struct stack stack = {.count = part.count};
  for (const struct link *it = part.outermost; part.count && it;
       it = it->inner) {
    const struct open_site *site = it->site;
    const struct open_function *function =
        &self->calls->functions.items[site->function];
    EP_APPEND(stack.frames,
              (struct frame){site->file, site->calls.line, function->name,
                             function->module, it->depth, site->is_doubtful});
    stack.is_in_pointer_call = site->calls.has_pointer_call;
    stack.begun = site->begun;
  }
  for (size_t i = 0, j = stack.frames.count; i + 1 < j--; ++i) {
    struct frame outer = stack.frames.items[i];
    stack.frames.items[i] = stack.frames.items[j];
    stack.frames.items[j] = outer;
  }
  if (stack.frames.count)
    EP_APPEND(self->stop->stacks, stack);
}

static site_list live_among(site_list sites) {
  site_list live = {0};
  for (size_t i = 0; i < sites.count; ++i)
    if (sites.items[i]->live)
      EP_APPEND(live, sites.items[i]);
  return live;
}

/// Takes the function's one site from the list, or else returns null.
static struct open_site *take_only_site(site_list *sites, uint32_t function) {
  size_t found = 0, count = 0;
  for (size_t i = 0; i < sites->count; ++i)
    if (sites->items[i]->function == function && !count++)
      found = i;
  if (count != 1 || sites->items[found]->live != 1)
    return NULL;
  struct open_site *site = sites->items[found];
  sites->items[found] = sites->items[--sites->count];
  return site;
}

static struct part *part_ending_in(parts all, const struct open_site *site) {
  for (size_t i = 0; site && i < all.count; ++i)
    if (all.items[i].outermost->site == site)
      return &all.items[i];
  return NULL;
}

/// In a deadlock, one thread has called from f into g, and another from g into
/// f. That is a cycle too. It is read so if each thread has come in by a
/// function of its own, and stopped in the next that it could.
static void untangle(struct builder *self, const struct group *group, parts all,
                     site_list *inward) {
  site_list callers = live_among(group->callers),
            ends = live_among(group->outward), rest = live_among(*inward),
            paths = {0};
  bool is_plain = callers.count > 1;
  for (size_t i = 0; is_plain && i < callers.count; ++i) {
    struct open_site *at = EP_APPEND(paths, callers.items[i]), *end = NULL;
    while (!end && (at = take_only_site(&rest, at->callee)))
      end = take_only_site(&ends, EP_APPEND(paths, at)->callee);
    is_plain = part_ending_in(all, EP_APPEND(paths, end));
  }
  const uint32_t *own =
      &self->calls->functions.items[(*inward->items)->function].group;
  for (size_t i = paths.count; is_plain && !rest.count && i;) {
    struct part *part = part_ending_in(all, paths.items[--i]);
    while (self->calls->functions.items[paths.items[--i]->function].group ==
           *own)
      *part = extended(self, *part, paths.items[i], 1);
    join(self, part, paths.items[i], 1);
    inward->count = 0;
  }
  free((void *)callers.items);
  free((void *)ends.items);
  free((void *)rest.items);
  free((void *)paths.items);
}

/// Counts do not say in what order a recursion has taken its calls, so each is
/// listed once, callers after their callees. With several threads in it, each
/// stands by itself.
static void add_recursion(struct builder *self, const struct group *group,
                          parts *all) {
  site_list live = live_among(group->inward);
  if (live.count)
    untangle(self, group, *all, &live);
  if (live.count && !all->count)
    EP_APPEND(*all, (struct part){.count = 1});
  if (live.count && (all->count > 1 || all->items->count > 1)) {
    for (size_t i = 0; i < all->count; ++i)
      finish(self, all->items[i]);
    for (size_t i = 0; i < live.count; ++i)
      finish(self, extended(self, (struct part){.count = live.items[i]->live},
                            live.items[i], 1));
    all->count = live.count = 0;
  }
  for (struct part *part = all->items; live.count;) {
    size_t next = 0;
    for (size_t i = live.count; part->outermost && i--;)
      if (live.items[i]->callee == part->outermost->site->function)
        next = i;
    *part = extended(self, *part, live.items[next], live.items[next]->live);
    live.items[next] = live.items[--live.count];
  }
  free((void *)live.items);
}

/// A thread that has a lane is the only one to count there.
static void join_by_lane(struct builder *self, const struct group *group,
                         struct part *part) {
  uint64_t inside = 0;
  for (size_t i = 0; i < group->outward.count; ++i)
    if (group->outward.items[i]->live)
      inside += open_in_lane(group->outward.items[i], part->lane);
  const struct open_site *caller = NULL;
  size_t callers = 0;
  for (size_t i = 0; i < group->callers.count; ++i)
    if (group->callers.items[i]->live &&
        open_in_lane(group->callers.items[i], part->lane) && !callers++)
      caller = group->callers.items[i];
  if (inside == 1 && callers == 1)
    join(self, part, caller, 1);
}

/// The pairs are certain if all the parts are alike, or all the callers. To
/// have no part, or no caller, is one more way to differ.
static bool is_certain(const struct builder *self, const struct group *group,
                       parts all) {
  uint64_t inside = 0, outside = 0;
  size_t kinds_inside = 0, kinds_outside = 0;
  for (size_t i = 0; i < all.count; ++i) {
    inside += all.items[i].count;
    kinds_inside += all.items[i].count != 0;
  }
  for (size_t i = 0; i < group->callers.count; ++i) {
    outside += *unplaced_of(self, group->callers.items[i]);
    kinds_outside += *unplaced_of(self, group->callers.items[i]) != 0;
  }
  return kinds_inside + (outside > inside) <= 1 ||
         kinds_outside + (inside > outside) <= 1;
}

static void add_group(struct builder *self, const struct group *group,
                      parts *all) {
  for (size_t i = 0; i < group->outward.count; ++i)
    start_at(self, group->outward.items[i]);
  add_recursion(self, group, all);
  if (!is_certain(self, group, *all))
    for (size_t i = 0; i < all->count; ++i)
      join_by_lane(self, group, &all->items[i]);
  bool can_join = is_certain(self, group, *all);
  for (size_t i = 0; i < all->count; ++i) {
    for (size_t j = 0; can_join && j < group->callers.count; ++j)
      join(self, &all->items[i], group->callers.items[j], UINT64_MAX);
    finish(self, all->items[i]);
  }
  free(all->items);
}

static bool starts_in_main(const struct stack *stack) {
  return !strcmp(stack->frames.items[stack->frames.count - 1].function, "main");
}

/// The pieces of one thread's stack should come out from the innermost. As a
/// rule, that is the one that has been called most.
static int by_interest(const void *left, const void *right) {
  const struct stack *a = left, *b = right;
  const struct frame *x = a->frames.items, *y = b->frames.items;
  int order = EP_COMPARE(x->is_doubtful, y->is_doubtful);
  order = order ? order : EP_COMPARE(starts_in_main(a), starts_in_main(b));
  order =
      order ? order : EP_COMPARE(a->is_in_pointer_call, b->is_in_pointer_call);
  // Many threads are seldom in one place, but many exceptions come from one.
  order = order ? order : EP_COMPARE(a->count, b->count);
  order = order ? order : EP_COMPARE(b->begun, a->begun);
  order = order ? order : strcmp(x->function, y->function);
  return order ? order : EP_COMPARE(x->line, y->line);
}

void find_stacks(struct open_calls *calls, bool keeps_left_calls,
                 struct stop *stop) {
  groups all = find_groups(calls);
  find_left_calls(calls, all);
  struct builder self = {calls, ep_allocate(all.count, sizeof(parts)),
                         ep_allocate(calls->sites.count, sizeof(uint64_t)),
                         .stop = stop};
  for (size_t i = 0; i < calls->sites.count; ++i) {
    struct open_site *it = &calls->sites.items[i];
    if (keeps_left_calls && it->live < it->open.least) {
      it->is_doubtful = true;
      it->live = it->open.least;
    }
    stop->left_calls += it->open.least - it->live;
    self.unplaced[i] = it->live;
  }
  for (size_t i = 0; i < all.count; ++i)
    add_group(&self, &all.items[i], &self.of_groups[i]);
  EP_SORT(stop->stacks, by_interest);

  for (size_t i = 0; i < self.links.count; ++i)
    free(self.links.items[i]);
  free((void *)self.links.items);
  free(self.of_groups);
  free(self.unplaced);
  free_groups(all);
}
