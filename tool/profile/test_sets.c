#include "test_sets.h"

#include "support/index_table.h"

#include "base/base.h"
#include "list.h"

#include <pthread.h>

struct node {
  uint32_t first, count; ///< Of a union's parts. For one test, its name and 0.
  test_set visited_for;
  uint32_t list; ///< Its number, or 0.
};

/// Set N is node N - 1.
static EP_LIST(struct node) nodes;
static EP_LIST(test_set) parts;
static strings names;
static EP_LIST(uint32_t) ranks; ///< Of the names, if they were sorted.
static EP_LIST(struct test_list *) lists;
static struct table by_name, by_parts, by_members;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct node *node_of(test_set set) { return &nodes.items[set - 1]; }

static test_set find_or_add(struct table *table, uint64_t hash,
                            struct node node) {
  size_t index = index_for(table, hash, nodes.count);
  if (index == nodes.count)
    EP_APPEND(nodes, node);
  if (index >= INT32_MAX || parts.count >= INT32_MAX)
    fail("there are too many sets of tests; report on fewer sources at once");
  return (test_set)index + 1;
}

test_set test_named(const char *name) {
  test_set set = find_or_add(&by_name, ep_hash_string(0, name),
                             (struct node){.first = (uint32_t)names.count});
  if (node_of(set)->first == names.count)
    EP_APPEND(names, g_strdup(name));
  return set;
}

static uint64_t hash_sets(const test_set *sets, size_t count) {
  uint64_t hash = 0;
  for (size_t i = 0; i < count; ++i)
    hash = ep_hash(hash, sets[i]);
  return hash;
}

static test_set add_union(const test_set *sets, size_t count) {
  size_t known = nodes.count;
  test_set set = find_or_add(
      &by_parts, hash_sets(sets, count),
      (struct node){.first = (uint32_t)parts.count, .count = (uint32_t)count});
  for (size_t i = 0; set > known && i < count; ++i)
    EP_APPEND(parts, sets[i]);
  return set;
}

test_set unite_all(const test_set *sets, size_t count) {
  pthread_mutex_lock(&lock);
  test_set set = count == 1 ? *sets : add_union(sets, count);
  pthread_mutex_unlock(&lock);
  return set;
}

test_set make_union(test_set a, test_set b) {
  pthread_mutex_lock(&lock);
  const struct node *it = node_of(a);
  if (it->count != 2 ||
      (parts.items[it->first] != b && parts.items[it->first + 1] != b))
    a = add_union((test_set[]){a, b}, 2);
  pthread_mutex_unlock(&lock);
  return a;
}

test_set all_tests(void) {
  test_set all = 0;
  for (size_t i = 0; i < names.count; ++i)
    add_tests(&all, test_named(names.items[i]));
  return all;
}

const char *name_of_test(test_set test) {
  return names.items[node_of(test)->first];
}

static int by_name_at(const void *left, const void *right) {
  return strcmp(names.items[*(const uint32_t *)left],
                names.items[*(const uint32_t *)right]);
}

static void rank_names(void) {
  uint32_t *order = ep_allocate(names.count, sizeof *order);
  for (ranks.count = 0; ranks.count < names.count;) {
    order[ranks.count] = (uint32_t)ranks.count;
    EP_APPEND(ranks, 0);
  }
  ep_sort(order, names.count, sizeof *order, by_name_at);
  for (uint32_t i = 0; i < names.count; ++i)
    ranks.items[order[i]] = i;
  free(order);
}

static int by_test_name(const void *left, const void *right) {
  return EP_COMPARE(ranks.items[node_of(*(const test_set *)left)->first],
                    ranks.items[node_of(*(const test_set *)right)->first]);
}

static struct test_list find_members(test_set set) {
  struct test_list list = {(uint32_t)lists.count + 1, {0}};
  EP_LIST(test_set) due = {0};
  EP_APPEND(due, set);
  while (due.count) {
    test_set next = due.items[--due.count];
    struct node *it = node_of(next);
    if (it->visited_for == set)
      continue;
    it->visited_for = set;
    for (uint32_t i = it->count; i--;)
      EP_APPEND(due, parts.items[it->first + i]);
    if (!it->count)
      EP_APPEND(list.tests, next);
  }
  free(due.items);
  if (ranks.count < names.count)
    rank_names();
  SORT_IF_NEEDED(list.tests, by_test_name);
  return list;
}

static uint32_t add_list(struct test_list list) {
  size_t index = index_for(
      &by_members, hash_sets(list.tests.items, list.tests.count), lists.count);
  if (index == lists.count)
    EP_APPEND(lists, memcpy(allocate(sizeof list), &list, sizeof list));
  else
    free(list.tests.items);
  return (uint32_t)index + 1;
}

const struct test_list *list_tests(test_set set) {
  pthread_mutex_lock(&lock);
  if (!node_of(set)->list)
    node_of(set)->list = add_list(find_members(set));
  const struct test_list *list = lists.items[node_of(set)->list - 1];
  pthread_mutex_unlock(&lock);
  return list;
}
