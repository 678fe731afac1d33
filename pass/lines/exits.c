#include "exits.h"

#include <llvm-c/Core.h>

struct walk {
  const struct ep_sums *sums;
  const struct ep_stretch *stretches;
  uint32_t first, last;
  bool ends_inside_last;
  bool *is_reached; ///< From the first on.
  EP_LIST(uint32_t) unvisited;
  struct ep_exits exits;
};

static void find_end(struct walk *self, struct ep_code_before code) {
  const struct ep_graph *graph = self->sums->graph;
  const struct ep_anchor *anchors = graph->anchors.firm.all.items;
  uint32_t next_anchor = self->stretches[self->first].first_anchor;
  if (code.last_anchor != EP_NONE && code.last_anchor >= next_anchor) {
    // A statement's last code may be the hidden cleanup of a temporary.
    for (next_anchor = code.last_anchor + 1;
         next_anchor < graph->anchors.firm.all.count &&
         anchors[next_anchor].is_hidden &&
         anchors[next_anchor].position.line < code.line;)
      ++next_anchor;
    if (self->last < anchors[next_anchor - 1].stretch)
      self->last = anchors[next_anchor - 1].stretch;
  }
  for (uint32_t it = self->first + 1; it <= self->last; ++it) {
    uint32_t source = self->stretches[it].last_source;
    if (source != EP_NONE && self->last < source)
      self->last = source;
  }
  self->ends_inside_last = ep_has_anchor(graph, self->last, next_anchor);
}

static void add(struct walk *self, struct ep_count *sum, uint32_t stretch) {
  *sum = ep_add(self->sums, *sum, self->sums->of_stretches[stretch]);
}

static void reach(struct walk *self, uint32_t stretch) {
  if (!self->is_reached[stretch - self->first])
    EP_APPEND(self->unvisited, stretch);
  self->is_reached[stretch - self->first] = true;
}

static void step(struct walk *self, uint32_t from, uint32_t to) {
  if (self->first < to && to <= self->last) {
    reach(self, to);
    return;
  }
  bool loses_some = self->stretches[to].kind == EP_AFTER_CALL ||
                    self->stretches[to].branch == from;
  add(self, &self->exits.normal, loses_some ? to : from);
}

static bool throws(LLVMValueRef last) {
  size_t length;
  const char *name = LLVMIsACallInst(last) || LLVMIsAInvokeInst(last)
                         ? LLVMGetValueName2(LLVMGetCalledValue(last), &length)
                         : "";
  return !strcmp(name, "__cxa_throw") || !strcmp(name, "_CxxThrowException");
}

static void visit(struct walk *self, uint32_t it) {
  const struct ep_stretch *stretch = &self->stretches[it];
  if ((it == self->last && self->ends_inside_last) || ep_is_way_out(stretch)) {
    add(self, &self->exits.normal, it);
  } else if (ep_is_end(stretch)) {
    add(self, &self->exits.dead_ends, it);
    if (throws(stretch->last))
      add(self, &self->exits.throws, it);
  } else if (stretch->next != EP_NONE) {
    step(self, it, stretch->next);
  } else {
    EP_FOR_EACH_EDGE (edge, self->sums->graph, it)
      step(self, it, edge);
  }
}

struct ep_exits ep_count_exits(const struct ep_sums *sums,
                               struct ep_code_before code) {
  struct walk self = {.sums = sums,
                      .stretches = sums->graph->stretches.items,
                      .first = code.first_stretch,
                      .last = code.last_stretch};
  find_end(&self, code);
  self.is_reached = ep_allocate(self.last - self.first + 1, sizeof(bool));
  for (uint32_t it = self.first; it <= self.last; ++it)
    if (it == self.first ||
        (code.is_passed[it] && self.stretches[it].last_source == EP_NONE &&
         self.stretches[it].branch == EP_NONE))
      reach(&self, it);
  while (self.unvisited.count)
    visit(&self, self.unvisited.items[--self.unvisited.count]);
  free(self.is_reached);
  free(self.unvisited.items);
  return self.exits;
}
