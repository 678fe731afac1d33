// Lengauer and Tarjan's algorithm, with path compression and without recursion.

#include "dominators.h"

/// Its links are stretches' numbers in the depth-first search, but for the
/// first two.
struct vertex {
  uint32_t first_out, first_in; ///< Among the arcs.
  uint32_t stretch, parent, semidominator, dominator;
  uint32_t ancestor, best;  ///< In the forest of those that are done.
  uint32_t bucket, in_line; ///< A list of those whose semidominator this is.
};

struct arc {
  uint32_t from, to, next_out, next_in;
};

struct search {
  EP_LIST(struct arc) arcs;
  uint32_t *first_out, *first_in, *numbers; ///< For each stretch.
  EP_LIST(struct vertex) vertices;
  EP_LIST(uint32_t) path;
};

static void add_arc(struct search *self, uint32_t from, uint32_t to) {
  EP_APPEND(self->arcs,
            (struct arc){from, to, self->first_out[from], self->first_in[to]});
  self->first_out[from] = self->first_in[to] = (uint32_t)self->arcs.count - 1;
}

static uint32_t reach(struct search *self, uint32_t stretch, uint32_t parent) {
  uint32_t number = self->numbers[stretch] = (uint32_t)self->vertices.count;
  EP_APPEND(self->vertices,
            (struct vertex){self->first_out[stretch], self->first_in[stretch],
                            stretch, parent, .semidominator = number,
                            .ancestor = EP_NONE, .best = number,
                            .bucket = EP_NONE});
  return number;
}

static void search_depth_first(struct search *self) {
  for (uint32_t it = reach(self, 0, EP_NONE); it != EP_NONE;) {
    struct vertex *vertex = &self->vertices.items[it];
    if (vertex->first_out == EP_NONE) {
      it = vertex->parent;
      continue;
    }
    struct arc arc = self->arcs.items[vertex->first_out];
    vertex->first_out = arc.next_out;
    if (self->numbers[arc.to] == EP_NONE)
      it = reach(self, arc.to, it);
  }
}

/// The vertex with the least semidominator on the way up the forest.
static uint32_t best_above(struct search *self, uint32_t start) {
  struct vertex *all = self->vertices.items;
  for (uint32_t it = start;
       all[it].ancestor != EP_NONE && all[all[it].ancestor].ancestor != EP_NONE;
       it = all[it].ancestor)
    EP_APPEND(self->path, it);
  while (self->path.count) {
    struct vertex *it = &all[self->path.items[--self->path.count]];
    const struct vertex *above = &all[it->ancestor];
    if (all[above->best].semidominator < all[it->best].semidominator)
      it->best = above->best;
    it->ancestor = above->ancestor;
  }
  return all[start].best;
}

static void find_immediate_dominators(struct search *self) {
  struct vertex *all = self->vertices.items;
  for (uint32_t i = (uint32_t)self->vertices.count; --i;) {
    for (uint32_t arc = all[i].first_in; arc != EP_NONE;
         arc = self->arcs.items[arc].next_in) {
      uint32_t from = self->numbers[self->arcs.items[arc].from];
      uint32_t least =
          from == EP_NONE ? i : all[best_above(self, from)].semidominator;
      if (least < all[i].semidominator)
        all[i].semidominator = least;
    }
    all[i].in_line = all[all[i].semidominator].bucket;
    all[all[i].semidominator].bucket = i;

    uint32_t parent = all[i].ancestor = all[i].parent;
    for (uint32_t it = all[parent].bucket; it != EP_NONE;
         it = all[it].in_line) {
      uint32_t best = best_above(self, it);
      all[it].dominator =
          all[best].semidominator < all[it].semidominator ? best : parent;
    }
    all[parent].bucket = EP_NONE;
  }
  for (size_t i = 1; i < self->vertices.count; ++i)
    if (all[i].dominator != all[i].semidominator)
      all[i].dominator = all[all[i].dominator].dominator;
}

static struct ep_dominance *rank(const struct search *self, uint32_t count) {
  const struct vertex *all = self->vertices.items;
  struct ep_dominance *tree = ep_allocate(count, sizeof *tree);
  uint32_t *sizes = ep_allocate(self->vertices.count, sizeof *sizes);
  for (size_t i = self->vertices.count; --i;)
    sizes[all[i].dominator] += sizes[i] + 1;
  // Each `end` moves on as the vertex's children are given their ranks.
  tree[0] = (struct ep_dominance){EP_NONE, 0, 1};
  for (size_t i = 1; i < self->vertices.count; ++i) {
    uint32_t parent = all[all[i].dominator].stretch, own = tree[parent].end;
    tree[all[i].stretch] = (struct ep_dominance){parent, own, own + 1};
    tree[parent].end += sizes[i] + 1;
  }
  for (uint32_t i = 0, next = tree[0].end; i < count; ++i)
    if (self->numbers[i] == EP_NONE) {
      tree[i] = (struct ep_dominance){EP_NONE, next, next + 1};
      ++next;
    }
  free(sizes);
  return tree;
}

struct ep_dominance *ep_find_dominators(const struct ep_graph *graph) {
  uint32_t count = ep_stretch_count(graph);
  struct search self = {.first_out = ep_nones(count),
                        .first_in = ep_nones(count),
                        .numbers = ep_nones(count)};
  for (uint32_t i = 0; i < count; ++i) {
    EP_FOR_EACH_SOURCE (source, graph, i)
      add_arc(&self, source, i);
    const struct ep_stretch *it = ep_stretch_at(graph, i);
    if (it->branch != EP_NONE)
      add_arc(&self, it->only_after != EP_NONE ? it->only_after : it->branch,
              i);
  }
  for (size_t i = 0; i < graph->side_edges.count; ++i)
    add_arc(&self, graph->side_edges.items[i].from,
            graph->side_edges.items[i].to);
  search_depth_first(&self);
  find_immediate_dominators(&self);
  struct ep_dominance *tree = rank(&self, count);
  free(self.arcs.items);
  free(self.first_out);
  free(self.first_in);
  free(self.numbers);
  free(self.vertices.items);
  free(self.path.items);
  return tree;
}
