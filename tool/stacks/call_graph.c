#include "call_graph.h"

static uint64_t name_in_module(const char *module, uint32_t name) {
  return ep_hash((uintptr_t)module, name);
}

/// A module's own copy of an inline function comes first.
static uint32_t function_named(struct table names, const char *module,
                               uint32_t name) {
  size_t index = find_index(names, name_in_module(module, name));
  return (uint32_t)(index != NOT_FOUND
                        ? index
                        : find_index(names, name_in_module(NULL, name)));
}

/// In `f(g())`, the open call is of whichever has the most left to explain.
static void find_callees(struct open_calls *calls) {
  struct table names = {0};
  uint64_t *unexplained = ep_allocate(calls->functions.count, sizeof(uint64_t));
  for (size_t i = 0; i < calls->functions.count; ++i) {
    const struct open_function *it = &calls->functions.items[i];
    index_for(&names, name_in_module(it->module, (uint32_t)it->name_hash), i);
    index_for(&names, name_in_module(NULL, (uint32_t)it->name_hash), i);
    for (uint32_t j = 0; j < it->site_count; ++j)
      unexplained[i] += calls->sites.items[it->first_site + j].open.least;
    unexplained[i] = minus(unexplained[i], it->caught.least);
  }
  for (int has_choice = false; has_choice <= true; ++has_choice)
    EP_FOR_EACH (it, calls->sites) {
      if ((it->calls.callees.count + it->calls.has_pointer_call > 1) !=
          has_choice)
        continue;
      it->callee = EP_NONE;
      uint64_t most = 0;
      for (size_t i = 0; i < it->calls.callees.count; ++i) {
        uint32_t callee =
            function_named(names, calls->functions.items[it->function].module,
                           it->calls.callees.items[i]);
        if (callee != EP_NONE && (!has_choice || unexplained[callee] > most))
          most = unexplained[it->callee = callee];
      }
      if (it->callee != EP_NONE)
        unexplained[it->callee] = minus(most, it->open.least);
    }
  free(unexplained);
  free_table(&names);
}

/// Tarjan's algorithm for strongly connected components, without recursion.
struct search {
  struct open_calls *calls;
  struct visit {
    uint32_t number, lowest, next_site;
  } *visits;
  uint32_t visited, group_count;
  EP_LIST(uint32_t) path, waiting;
};

static void enter(struct search *self, uint32_t function) {
  ++self->visited;
  self->visits[function] = (struct visit){self->visited, self->visited, 0};
  self->calls->functions.items[function].group = EP_NONE;
  EP_APPEND(self->path, function);
  EP_APPEND(self->waiting, function);
}

static void search_from(struct search *self, uint32_t root) {
  struct open_function *functions = self->calls->functions.items;
  for (enter(self, root); self->path.count;) {
    uint32_t at = self->path.items[self->path.count - 1];
    struct visit *visit = &self->visits[at];
    if (visit->next_site < functions[at].site_count) {
      uint32_t callee =
          self->calls->sites.items[functions[at].first_site + visit->next_site]
              .callee;
      if (callee != EP_NONE && !self->visits[callee].number) {
        enter(self, callee);
        continue;
      }
      if (callee != EP_NONE && functions[callee].group == EP_NONE)
        visit->lowest = MIN(visit->lowest, self->visits[callee].lowest);
      ++visit->next_site;
      continue;
    }
    --self->path.count;
    if (visit->lowest != visit->number)
      continue;
    while (functions[at].group == EP_NONE)
      functions[self->waiting.items[--self->waiting.count]].group =
          self->group_count;
    ++self->group_count;
  }
}

groups find_groups(struct open_calls *calls) {
  find_callees(calls);
  struct search search = {calls, .visits = ep_allocate(calls->functions.count,
                                                       sizeof(struct visit))};
  for (uint32_t i = 0; i < calls->functions.count; ++i)
    if (!search.visits[i].number)
      search_from(&search, i);
  free(search.visits);
  free(search.path.items);
  free(search.waiting.items);

  groups all = {ep_allocate(search.group_count, sizeof(struct group)),
                .count = search.group_count};
  const struct open_function *functions = calls->functions.items;
  for (size_t i = 0; i < calls->functions.count; ++i) {
    struct group *group = &all.items[functions[i].group];
    group->caught.least += functions[i].caught.least;
    group->caught.most += functions[i].caught.most;
    group->extra_returns += functions[i].extra_returns;
  }
  EP_FOR_EACH (it, calls->sites) {
    struct group *own = &all.items[functions[it->function].group];
    struct group *called =
        it->callee == EP_NONE ? NULL : &all.items[functions[it->callee].group];
    site_list *list = called == own ? &own->inward : &own->outward;
    EP_APPEND(*list, it);
    if (called && called != own)
      EP_APPEND(called->callers, it);
  }
  return all;
}

void free_groups(groups all) {
  for (size_t i = 0; i < all.count; ++i) {
    free((void *)all.items[i].outward.items);
    free((void *)all.items[i].inward.items);
    free((void *)all.items[i].callers.items);
  }
  free(all.items);
}
