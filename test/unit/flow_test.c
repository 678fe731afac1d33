// Walks random flow graphs, and compares what flow/ says with where the walks
// really went.

#include "support.h"

#include "flow/entries.h"
#include "flow/simulation.h"
#include "mapping/evaluate.h"

enum {
  GRAPHS = 400,
  MAX_BLOCKS = 12,
  MAX_EDGES = 3,
  MAX_STRETCHES = MAX_BLOCKS * (2 + MAX_EDGES),
};

static uint64_t random_state;

static uint32_t random_below(uint32_t limit) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(random_state >> 33) % limit;
}

static uint32_t add_counted(struct ep_graph *graph) {
  uint32_t it = ep_add_stretch(graph, EP_COUNTED);
  ep_stretch_at(graph, it)->counter = graph->counter_count++;
  return it;
}

/// Ends `stretch` in a call, and returns what follows that.
static uint32_t add_call(struct ep_graph *graph, uint32_t stretch) {
  ep_stretch_at(graph, stretch)->is_quiet = false;
  ep_stretch_at(graph, stretch)->next = stretch + 1;
  return ep_add_stretch(graph, EP_AFTER_CALL);
}

/// Each block leads to the next, and some branch to any other but the first.
static struct ep_graph random_graph(uint64_t seed) {
  random_state = seed;
  struct ep_graph graph = {0};
  uint32_t blocks = 2 + random_below(MAX_BLOCKS - 1);
  uint32_t starts[MAX_BLOCKS], jumps[MAX_STRETCHES], targets[MAX_STRETCHES];
  size_t jump_count = 0;
  for (uint32_t i = 0; i < blocks; ++i) {
    uint32_t end = starts[i] = !i || random_below(3) == 0
                                   ? add_counted(&graph)
                                   : ep_add_stretch(&graph, EP_JOINED);
    ep_stretch_at(&graph, end)->is_quiet = random_below(2);
    ep_stretch_at(&graph, end)->has_code = true;
    if (random_below(2))
      end = add_call(&graph, end);
    ep_stretch_at(&graph, end)->is_way_out = i + 1 == blocks;
    uint32_t ways = i + 1 == blocks ? 0 : 1 + random_below(MAX_EDGES);
    for (uint32_t way = 0; way < ways; ++way) {
      jumps[jump_count] = ways == 1 ? end : ep_add_edge(&graph, end);
      targets[jump_count++] = way ? 1 + random_below(blocks - 1) : i + 1;
    }
  }
  for (size_t i = 0; i < jump_count; ++i)
    ep_stretch_at(&graph, jumps[i])->next = starts[targets[i]];
  ep_finish_graph(&graph);
  return graph;
}

/// Some calls do not return, which ends the walk.
static void walk(const struct ep_graph *graph, uint64_t *visits) {
  for (uint32_t at = 0;;) {
    const struct ep_stretch *it = ep_stretch_at(graph, at);
    if (it->kind == EP_AFTER_CALL && random_below(6) == 0)
      return;
    ++visits[at];
    if (it->is_way_out)
      return;
    at = it->edge_count ? at + 1 + random_below(it->edge_count) : it->next;
  }
}

/// What a count comes to, once the stretches have had `visits`.
static uint64_t value_of(const struct ep_sums *sums, const uint64_t *visits,
                         struct ep_count count) {
  const struct ep_graph *graph = sums->graph;
  uint64_t counters[MAX_BLOCKS + MAX_STRETCHES] = {0};
  for (uint32_t i = 0; i < graph->counter_count; ++i)
    counters[i] = visits[graph->counted[i]];
  for (uint32_t i = 0; i < ep_stretch_count(graph); ++i)
    counters[graph->counter_count + i] = visits[i];
  struct ep_evaluation evaluation;
  assert_true(ep_evaluate(sums->mapping, counters,
                          sizeof counters / sizeof *counters, &evaluation));
  uint64_t value = ep_value_of(&evaluation, count);
  ep_free_evaluation(&evaluation);
  return value;
}

/// A graph with all that flow/ works out for it.
struct solved {
  struct ep_graph graph;
  struct ep_mapping mapping;
  struct ep_sums sums;
  struct ep_dominance *tree;
};

static void solve(struct solved *self, struct ep_graph graph) {
  static const bool none_needed[MAX_STRETCHES];
  self->graph = graph;
  self->mapping = (struct ep_mapping){0};
  self->sums = ep_make_sums(&self->graph, none_needed, &self->mapping);
  self->tree = ep_find_dominators(&self->graph);
}

static void free_solved(struct solved *self) {
  free(self->tree);
  ep_free_sums(&self->sums);
  ep_free_mapping(&self->mapping);
  ep_free_graph(&self->graph);
}

static void sums_are_true_however_a_run_ends(void **state) {
  for (uint64_t seed = 0; seed < GRAPHS; ++seed) {
    struct solved it;
    solve(&it, random_graph(seed));
    uint64_t visits[MAX_STRETCHES] = {0};
    for (int i = 0; i < 5; ++i)
      walk(&it.graph, visits);
    for (uint32_t i = 0; i < ep_stretch_count(&it.graph); ++i) {
      assert_int_equal(value_of(&it.sums, visits, it.sums.of_stretches[i]),
                       visits[i]);
      uint32_t branch = ep_stretch_at(&it.graph, i)->branch;
      if (branch != EP_NONE)
        assert_int_equal(
            value_of(&it.sums, visits, ep_sum_of_other_edges(&it.sums, i)),
            visits[branch] - visits[i]);
    }
    free_solved(&it);
  }
}

static void reach_around(const struct ep_graph *graph, uint32_t at,
                         uint32_t avoided, bool *is_reached) {
  if (at == EP_NONE || at == avoided || is_reached[at])
    return;
  is_reached[at] = true;
  reach_around(graph, ep_stretch_at(graph, at)->next, avoided, is_reached);
  EP_FOR_EACH_EDGE (edge, graph, at)
    reach_around(graph, edge, avoided, is_reached);
}

static void a_dominator_cannot_be_avoided(void **state) {
  for (uint64_t seed = 0; seed < GRAPHS; ++seed) {
    struct solved it;
    solve(&it, random_graph(seed));
    for (uint32_t a = 0; a < ep_stretch_count(&it.graph); ++a) {
      bool is_reached[MAX_STRETCHES] = {0};
      reach_around(&it.graph, 0, a, is_reached);
      for (uint32_t b = 0; b < ep_stretch_count(&it.graph); ++b)
        assert_int_equal(ep_dominates(it.tree[a], it.tree[b]), !is_reached[b]);
    }
    free_solved(&it);
  }
}

static void a_set_has_entries_exactly_if_it_has_run(void **state) {
  for (uint64_t seed = 0; seed < GRAPHS; ++seed) {
    struct solved it;
    solve(&it, random_graph(seed));
    uint64_t visits[MAX_STRETCHES] = {0}, total = 0;
    walk(&it.graph, visits);
    uint32_t set[MAX_STRETCHES], size = 0;
    for (uint32_t i = 1; i < ep_stretch_count(&it.graph); ++i)
      if (ep_stretch_at(&it.graph, i)->has_code && random_below(3) == 0) {
        set[size++] = i;
        total += visits[i];
      }
    uint64_t entries = value_of(
        &it.sums, visits, ep_count_entries(&it.sums, it.tree, set, size).count);
    assert_int_equal(entries != 0, total != 0);
    assert_true(entries <= total);
    free_solved(&it);
  }
}

/// for (i = 0; i < 2; ++i)
///   f();
static void each_round_of_a_loop_is_an_entry(void **state) {
  struct ep_graph graph = {0};
  uint32_t start = add_counted(&graph);
  uint32_t test = ep_add_stretch(&graph, EP_JOINED);
  uint32_t again = ep_add_edge(&graph, test), done = ep_add_edge(&graph, test);
  uint32_t body = add_counted(&graph), step = add_call(&graph, body);
  uint32_t end = ep_add_stretch(&graph, EP_JOINED);
  ep_stretch_at(&graph, start)->next = ep_stretch_at(&graph, step)->next = test;
  ep_stretch_at(&graph, again)->next = body;
  ep_stretch_at(&graph, done)->next = end;
  ep_stretch_at(&graph, end)->is_way_out = true;
  ep_finish_graph(&graph);

  struct solved it;
  solve(&it, graph);
  const uint64_t visits[MAX_STRETCHES] = {1, 3, 2, 1, 2, 2, 1};
  const uint32_t head[] = {start, test, step}, call[] = {body, step};
  struct ep_entries entries = ep_count_entries(&it.sums, it.tree, head, 3);
  assert_int_equal(value_of(&it.sums, visits, entries.count), 3);
  entries = ep_count_entries(&it.sums, it.tree, call, 2);
  assert_int_equal(value_of(&it.sums, visits, entries.count), 2);
  entries = ep_count_entries(&it.sums, it.tree, &start, 1);
  assert_true(ep_runs_once_per_entry(&it.graph, it.tree, entries, start));
  assert_false(ep_runs_once_per_entry(&it.graph, it.tree, entries, body));
  free_solved(&it);
}

static void a_simulation_keeps_the_flow(void **state) {
  for (uint64_t seed = 0; seed < GRAPHS; ++seed) {
    struct ep_graph graph = random_graph(seed);
    struct ep_simulation simulation = ep_simulate(&graph);
    ep_finish_simulation(&simulation);
    const uint64_t *counts = simulation.of_stretches;
    for (uint32_t i = 1; i < ep_stretch_count(&graph); ++i) {
      uint64_t in = 0, out = 0;
      EP_FOR_EACH_SOURCE (source, &graph, i)
        in += counts[source];
      EP_FOR_EACH_EDGE (edge, &graph, i)
        out += counts[edge];
      const struct ep_stretch *it = ep_stretch_at(&graph, i);
      assert_true(counts[i] && (it->branch != EP_NONE || in == counts[i]));
      assert_true(!it->edge_count || out == counts[i]);
      assert_int_equal(ep_first_with_count(&simulation, counts[i], i, EP_NONE),
                       i);
      assert_int_equal(ep_last_with_count(&simulation, counts[i], 0, i), i);
    }
    ep_free_simulation(&simulation);
    ep_free_graph(&graph);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sums_are_true_however_a_run_ends),
      cmocka_unit_test(a_dominator_cannot_be_avoided),
      cmocka_unit_test(a_set_has_entries_exactly_if_it_has_run),
      cmocka_unit_test(each_round_of_a_loop_is_an_entry),
      cmocka_unit_test(a_simulation_keeps_the_flow),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
