#include "test_log.h"

#include <stdlib.h>
#include <zlib.h>

enum { MAGIC_SIZE = sizeof TEST_LOG_MAGIC - 1, NAME_SIZE = 8 };
enum { MOST_FUNCTIONS = 1 << 26 };

/// Its own checksum tells a damaged size from a record that is cut short.
struct record_header {
  uint32_t kind, size, body_checksum, checksum;
};

static uint32_t checksum_of(const void *bytes, size_t size) {
  return (uint32_t)crc32_z(0, bytes, size);
}

void pack_log_record(GString *to, enum log_record kind, const GString *body) {
  struct record_header header = {kind, (uint32_t)body->len,
                                 checksum_of(body->str, body->len), 0};
  header.checksum =
      checksum_of(&header, offsetof(struct record_header, checksum));
  g_string_append_len(to, (const char *)&header, sizeof header);
  g_string_append_len(to, body->str, (gssize)body->len);
}

static void read_period(struct test_log *log, struct unpacking *from) {
  struct period period = {.cause = unpack_at_most(from, PROCESS_GONE)};
  while (from->rest.size)
    EP_APPEND(period.names, text_of(unpack_bytes(from)));
  EP_APPEND(log->periods, period);
}

static void read_functions(struct logged_module *module,
                           struct unpacking *from) {
  while (from->rest.size) {
    uint32_t index = unpack_at_most(from, MOST_FUNCTIONS);
    struct logged_function function;
    if (index >= module->module->functions ||
        !READ(take_bytes(&from->rest, sizeof function), 0, &function)) {
      from->has_failed = true;
      return;
    }
    while (module->functions.count <= index)
      EP_APPEND(module->functions, (struct logged_function){0});
    module->functions.items[index] = function;
  }
}

static bool read_record(struct test_log *log, enum log_record kind,
                        struct bytes body, const char *path,
                        struct modules *modules) {
  struct unpacking from = {body, false};
  if (kind == LOG_PERIOD) {
    read_period(log, &from);
  } else if (kind == LOG_MODULE) {
    unpack_module(&from, path, NULL);
    if (!from.has_failed)
      EP_APPEND(log->modules,
                (struct logged_module){
                    .module = unpack_module(&(struct unpacking){body, false},
                                            path, modules)});
  } else {
    uint32_t module = unpack_at_most(&from, UINT32_MAX);
    if (module >= log->modules.count || !log->periods.count)
      return false;
    if (kind == LOG_FUNCTIONS)
      read_functions(&log->modules.items[module], &from);
    else if (kind == LOG_GAINS)
      EP_APPEND(log->periods.items[log->periods.count - 1].gains,
                (struct gains){module, from.rest});
    else
      return false;
  }
  return !from.has_failed;
}

static const char *read_records(struct test_log *log, struct bytes rest,
                                const char *path, struct modules *modules) {
  static const char damaged[] = "it is damaged, so run its tests again";
  for (struct record_header header;
       READ(take_bytes(&rest, sizeof header), 0, &header);) {
    if (header.checksum !=
        checksum_of(&header, offsetof(struct record_header, checksum)))
      return damaged;
    struct bytes body = take_bytes(&rest, header.size);
    if (body.start &&
        (header.body_checksum != checksum_of(body.start, body.size) ||
         !read_record(log, header.kind, body, path, modules)))
      return damaged;
  }
  return NULL;
}

const char *read_test_log(const char *path, struct modules *modules,
                          struct test_log *log) {
  *log = (struct test_log){0};
  const char *fault = map_or_copy_file(path, &log->file);
  struct bytes rest = log->file, magic = take_bytes(&rest, MAGIC_SIZE);
  if (fault)
    return fault;
  if (!magic.start || memcmp(magic.start, TEST_LOG_MAGIC, NAME_SIZE) != 0)
    return "it is not a log of tests";
  if (memcmp(magic.start, TEST_LOG_MAGIC, MAGIC_SIZE) != 0)
    return "it is from a later everprof, which you need to read it";
  return read_records(log, rest, path, modules);
}

void free_test_log(struct test_log *log) {
  for (size_t i = 0; i < log->periods.count; ++i) {
    struct period *it = &log->periods.items[i];
    for (size_t j = 0; j < it->names.count; ++j)
      free((void *)it->names.items[j]);
    free((void *)it->names.items);
    free(it->gains.items);
  }
  for (size_t i = 0; i < log->modules.count; ++i) {
    free(log->modules.items[i].functions.items);
    free(log->modules.items[i].is_group_wanted);
  }
  free(log->periods.items);
  free(log->modules.items);
  free_mapped_or_copied(log->file);
}

static bool is_group_wanted(struct logged_module *self, uint32_t group) {
  if (!self->is_group_wanted) {
    self->is_group_wanted =
        allocate(self->functions.count / FUNCTIONS_IN_GROUP + 1);
    for (size_t i = 0; i < self->functions.count; ++i)
      self->is_group_wanted[i / FUNCTIONS_IN_GROUP] |=
          is_function_wanted(self->module, self->functions.items[i].name_hash);
  }
  return self->is_group_wanted[group];
}

/// What one group of functions has gained in one lane and period.
struct piece {
  uint32_t module, group;
  size_t period;
  struct bytes functions;
};

typedef EP_LIST(struct piece) pieces;

static bool list_pieces(struct span span, pieces *all) {
  bool is_sound = true;
  for (size_t i = span.first; i < span.end; ++i)
    EP_FOR_EACH (it, span.log->periods.items[i].gains) {
      struct logged_module *module = &span.log->modules.items[it->module];
      struct unpacking from = {it->groups, false};
      while (from.rest.size) {
        uint32_t group =
            unpack_at_most(&from, module->functions.count / FUNCTIONS_IN_GROUP);
        struct bytes functions = unpack_bytes(&from);
        if (is_group_wanted(module, group))
          EP_APPEND(*all, (struct piece){it->module, group, i, functions});
      }
      is_sound &= !from.has_failed;
    }
  return is_sound;
}

static int by_group(const void *left, const void *right) {
  const struct piece *a = left, *b = right;
  return a->module != b->module ? EP_COMPARE(a->module, b->module)
         : a->group != b->group ? EP_COMPARE(a->group, b->group)
                                : EP_COMPARE(a->period, b->period);
}

/// Where one module's gains go.
struct targets {
  struct counts *sum, *rest, *runs;
};

static struct function_counts *target_in(struct counts *counts,
                                         struct logged_function function,
                                         uint32_t counter_count) {
  return counts ? counts_for(counts, function.name_hash, function.function_hash,
                             counter_count, 0)
                : NULL;
}

static void use_function(struct logged_function function, struct test_run run,
                         struct targets to) {
  struct function_counts *sum = target_in(to.sum, function, run.counter_count),
                         *rest =
                             target_in(to.rest, function, run.counter_count),
                         *runs =
                             target_in(to.runs, function, run.counter_count);
  struct unpacking from = {{run.counters, SIZE_MAX}, false};
  for (uint32_t i = 0; (sum || rest) && i < run.counter_count; ++i) {
    uint64_t gain = unpack_number(&from);
    if (sum)
      add_count(&sum->counters[i], gain);
    if (rest)
      rest->counters[i] -= MIN(gain, rest->counters[i]);
  }
  if (runs)
    EP_APPEND(runs->runs, run);
}

static bool use_piece(const struct test_log *log, const struct piece *piece,
                      struct gain_use use) {
  const struct logged_module *logged = &log->modules.items[piece->module];
  const struct module *module = logged->module;
  struct targets to = {use.sums ? sum_for(use.sums, module) : NULL,
                       use.rest && !has_hits(module) ? sum_for(use.rest, module)
                                                     : NULL,
                       use.runs ? use.runs[piece->module] : NULL};
  size_t index = (size_t)piece->group * FUNCTIONS_IN_GROUP;
  struct unpacking from = {piece->functions, false};
  while (from.rest.size) {
    index += unpack_at_most(&from, FUNCTIONS_IN_GROUP);
    struct test_run run = {.test = use.tests ? use.tests[piece->period] : 0,
                           .counter_count = unpack_count(&from)};
    run.counters = from.rest.start;
    skip_numbers(&from, run.counter_count);
    if (from.has_failed || index >= logged->functions.count)
      return false;
    struct logged_function function = logged->functions.items[index];
    if (is_function_wanted(module, function.name_hash))
      use_function(function, run, to);
  }
  return true;
}

/// It goes group by group, since one group's counts fit in a processor's cache.
bool use_gains(struct span span, struct gain_use use) {
  pieces all = {0};
  bool is_sound = list_pieces(span, &all);
  SORT_IF_NEEDED(all, by_group);
  EP_FOR_EACH (it, all)
    is_sound &= use_piece(span.log, it, use);
  free(all.items);
  return is_sound;
}
