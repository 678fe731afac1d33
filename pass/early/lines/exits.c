#include "exits.h"

#include <llvm-c/Core.h>

struct walk {
  const struct ep_sums *sums;
  const struct ep_stretch *stretches;
  uint32_t first, last;
  uint32_t next_anchor;    ///< The first that is no longer part of the code.
  EP_LIST(bool) is_inside; ///< From the first stretch to the last.
  struct ep_exits exits;
};

static void include_anchors(struct walk *self, struct ep_code_before code) {
  const struct ep_anchor_table *firm = &self->sums->graph->anchors.firm;
  uint32_t next = self->next_anchor = self->stretches[self->first].first_anchor;
  if (code.last_anchor == EP_NONE || code.last_anchor < next)
    return;
  // A statement's last code may be the hidden cleanup of a temporary.
  for (next = code.last_anchor + 1;
       next < firm->all.count && firm->all.items[next].is_hidden &&
       firm->all.items[next].position.line < code.line;)
    ++next;
  self->next_anchor = next;
  if (self->last < firm->all.items[next - 1].stretch)
    self->last = firm->all.items[next - 1].stretch;
}

static bool is_inside(const struct walk *self, uint32_t stretch) {
  return stretch >= self->first &&
         stretch - self->first < self->is_inside.count &&
         self->is_inside.items[stretch - self->first];
}

static bool is_reached(const struct walk *self, uint32_t it,
                       const struct ep_code_before *code) {
  const struct ep_stretch *stretch = &self->stretches[it];
  if (stretch->branch != EP_NONE)
    return is_inside(self, stretch->branch);
  EP_FOR_EACH_SOURCE (source, self->sums->graph, it)
    if (is_inside(self, source))
      return true;
  return stretch->last_source == EP_NONE &&
         (!ep_is_before(code->counted_regions[it], code->start) ||
          stretch->kind == EP_JOINED);
}

static void find_inside(struct walk *self, const struct ep_code_before *code) {
  EP_APPEND(self->is_inside, true);
  for (uint32_t it = self->first + 1; it <= self->last; ++it) {
    bool reached = is_reached(self, it, code);
    EP_APPEND(self->is_inside, reached);
    uint32_t source = self->stretches[it].last_source;
    if (reached && source != EP_NONE && self->last < source)
      self->last = source;
  }
}

static void add(struct walk *self, struct ep_count *sum, uint32_t stretch) {
  *sum = ep_add(self->sums, *sum, self->sums->of_stretches[stretch]);
}

static void step(struct walk *self, uint32_t from, uint32_t to) {
  if (to != self->first && is_inside(self, to))
    return;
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

static void add_exits(struct walk *self, uint32_t it) {
  const struct ep_graph *graph = self->sums->graph;
  const struct ep_stretch *stretch = &self->stretches[it];
  if (ep_is_way_out(stretch) ||
      (it == self->last && ep_has_anchor(graph, it, self->next_anchor))) {
    add(self, &self->exits.normal, it);
  } else if (ep_is_end(stretch)) {
    add(self, &self->exits.dead_ends, it);
    if (throws(stretch->last))
      add(self, &self->exits.throws, it);
  } else if (stretch->next != EP_NONE) {
    step(self, it, stretch->next);
  } else {
    EP_FOR_EACH_EDGE (edge, graph, it)
      step(self, it, edge);
  }
}

struct ep_exits ep_count_exits(const struct ep_sums *sums,
                               struct ep_code_before code) {
  struct walk self = {.sums = sums,
                      .stretches = sums->graph->stretches.items,
                      .first = code.first_stretch,
                      .last = code.last_stretch};
  include_anchors(&self, code);
  find_inside(&self, &code);
  for (uint32_t it = self.first; it <= self.last; ++it)
    if (is_inside(&self, it))
      add_exits(&self, it);
  free(self.is_inside.items);
  return self.exits;
}
