#include "test_log.h"

#include <stdlib.h>
#include <zlib.h>

enum { MAGIC_SIZE = sizeof TEST_LOG_MAGIC - 1, NAME_SIZE = 8 };

/// In one module. A fuzzer takes fewer.
#ifndef MOST_FUNCTIONS
#define MOST_FUNCTIONS (1 << 26)
#endif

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

static void read_gains(struct logged_module *module, size_t period,
                       struct unpacking *from) {
  while (from->rest.size) {
    uint32_t group =
        unpack_at_most(from, module->functions.count / FUNCTIONS_IN_GROUP);
    struct bytes bytes = unpack_bytes(from);
    while (module->groups.count <= group)
      EP_APPEND(module->groups, (group_gains){0});
    EP_APPEND(
        module->groups.items[group],
        (struct gains){bytes.start, (uint32_t)bytes.size, (uint32_t)period});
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
      read_gains(&log->modules.items[module], log->periods.count - 1, &from);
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
  }
  EP_FOR_EACH (it, log->modules) {
    EP_FOR_EACH (group, it->groups)
      free(group->items);
    free(it->groups.items);
    free(it->functions.items);
  }
  free(log->periods.items);
  free(log->modules.items);
  free_mapped_or_copied(log->file);
}

static bool is_group_wanted(const struct logged_module *self, size_t group) {
  size_t end = MIN((group + 1) * FUNCTIONS_IN_GROUP, self->functions.count);
  for (size_t i = group * FUNCTIONS_IN_GROUP; i < end; ++i)
    if (is_function_wanted(self->module, self->functions.items[i].name_hash))
      return true;
  return false;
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

static bool use_functions(const struct logged_module *logged, size_t index,
                          struct gains gains, test_set tests,
                          struct targets to) {
  struct unpacking from = {{gains.start, gains.size}, false};
  while (from.rest.size) {
    index += unpack_at_most(&from, FUNCTIONS_IN_GROUP);
    struct test_run run = {.test = tests, .counter_count = unpack_count(&from)};
    run.counters = from.rest.start;
    skip_numbers(&from, run.counter_count);
    if (from.has_failed || index >= logged->functions.count)
      return false;
    struct logged_function function = logged->functions.items[index];
    if (is_function_wanted(logged->module, function.name_hash))
      use_function(function, run, to);
  }
  return true;
}

static int by_period(const void *left, const void *right) {
  return EP_COMPARE(((const struct gains *)left)->period,
                    ((const struct gains *)right)->period);
}

static bool use_group(struct span span, size_t module_number, size_t group,
                      struct gain_use use) {
  const struct logged_module *logged = &span.log->modules.items[module_number];
  const struct module *module = logged->module;
  group_gains all = logged->groups.items[group];
  bool is_sound = true;
  for (size_t i =
           ep_lower_bound(&(struct gains){.period = (uint32_t)span.first},
                          all.items, all.count, sizeof *all.items, by_period);
       i < all.count && all.items[i].period < span.end; ++i) {
    struct targets to = {
        use.sums ? sum_for(use.sums, module) : NULL,
        use.rest && !has_hits(module) ? sum_for(use.rest, module) : NULL,
        use.runs ? use.runs[module_number] : NULL};
    is_sound &=
        use_functions(logged, group * FUNCTIONS_IN_GROUP, all.items[i],
                      use.tests ? use.tests[all.items[i].period] : 0, to);
  }
  return is_sound;
}

/// It goes group by group, since one group's counts fit in a processor's cache.
bool use_gains(struct span span, struct gain_use use) {
  bool is_sound = true;
  for (size_t i = 0; span.first < span.end && i < span.log->modules.count;
       ++i) {
    const struct logged_module *it = &span.log->modules.items[i];
    for (size_t group = 0; group < it->groups.count; ++group)
      if (is_group_wanted(it, group))
        is_sound &= use_group(span, i, group, use);
  }
  return is_sound;
}
