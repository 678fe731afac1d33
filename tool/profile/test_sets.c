#include "test_sets.h"

#include "support/index_table.h"

#include "base/base.h"
#include "list.h"

struct node {
  test_set parts[2]; ///< Of a union; zeros for one test.
  test_set visited_for;
  uint32_t name; ///< Of one test: an index into `names`.
  const struct test_list *list;
};

/// Set N is node N - 1.
static EP_LIST(struct node) nodes;
static strings names;
static EP_LIST(struct test_list *) lists;
static struct table by_name, by_parts, by_members;

static struct node *node_of(test_set set) { return &nodes.items[set - 1]; }

static test_set find_or_add(struct table *table, uint64_t hash,
                            struct node node) {
  size_t index = index_for(table, hash, nodes.count);
  if (index == nodes.count)
    EP_APPEND(nodes, node);
  if (index >= UINT32_MAX)
    fail("there are too many sets of tests; report on fewer sources at once");
  return (test_set)index + 1;
}

test_set test_named(const char *name) {
  test_set set = find_or_add(&by_name, ep_hash_string(0, name),
                             (struct node){.name = (uint32_t)names.count});
  if (node_of(set)->name == names.count)
    EP_APPEND(names, g_strdup(name));
  return set;
}

test_set make_union(test_set a, test_set b) {
  const test_set *parts = node_of(a)->parts;
  if (parts[0] == b || parts[1] == b)
    return a;
  return find_or_add(&by_parts, ep_hash(ep_hash(0, a), b),
                     (struct node){.parts = {a, b}});
}

test_set all_tests(void) {
  test_set all = 0;
  for (size_t i = 0; i < names.count; ++i)
    add_tests(&all, test_named(names.items[i]));
  return all;
}

const char *name_of_test(test_set test) {
  return names.items[node_of(test)->name];
}

static int by_test_name(const void *left, const void *right) {
  return strcmp(name_of_test(*(const test_set *)left),
                name_of_test(*(const test_set *)right));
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
    if (*it->parts) {
      EP_APPEND(due, it->parts[1]);
      EP_APPEND(due, it->parts[0]);
    } else {
      EP_APPEND(list.tests, next);
    }
  }
  free(due.items);
  SORT_IF_NEEDED(list.tests, by_test_name);
  return list;
}

const struct test_list *list_tests(test_set set) {
  if (node_of(set)->list)
    return node_of(set)->list;
  struct test_list list = find_members(set);
  uint64_t hash = 0;
  for (size_t i = 0; i < list.tests.count; ++i)
    hash = ep_hash(hash, list.tests.items[i]);
  size_t index = index_for(&by_members, hash, lists.count);
  if (index == lists.count)
    EP_APPEND(lists, memcpy(allocate(sizeof list), &list, sizeof list));
  else
    free(list.tests.items);
  return node_of(set)->list = lists.items[index];
}
