#include "threads.h"

#include "claim.h"

static struct ep_budget cost_of(const struct ep_image *image, size_t lanes) {
  // A lane's two pieces, its baseline and its lock keeper.
  enum { MAPPINGS = 4 };
  size_t bytes = ep_max(ep_further_lane_size(image), 2 * image->counts_size);
  return (struct ep_budget){lanes * bytes, lanes * MAPPINGS};
}

/// The variable that forbids one more lane, or null.
static const char *find_limit(const struct ep_module *module) {
  const struct ep_thread_lanes *threads = &module->memory.threads;
  struct ep_budget left = module->process->budget,
                   cost = cost_of(&module->image, 1);
  return threads->count == threads->capacity ? "EVERPROF_THREAD_LANES"
         : left.bytes < cost.bytes           ? EP_MEGABYTES_VARIABLE
         : left.mappings < cost.mappings     ? EP_MAPPINGS_VARIABLE
                                             : NULL;
}

/// Leaves a mark for `everprof status`. A failure loses no count.
static void report_limit(struct ep_module *module, const char *limit) {
  const struct ep_mapped_lane *mapping = &module->memory.writer.mapping;
  if (module->marked_generation == module->memory.threads.generation)
    return;
  module->marked_generation = module->memory.threads.generation;
  if (module->destination->verbose)
    ep_say(&module->process->log,
           (struct ep_message){module->image.path, limit, EP_OK},
           "some threads have no lane of their own, so their counts are exact "
           "but slow; raise %s",
           limit);
  struct ep_file file;
  if (!mapping->place.crowded || ep_open_own_file(module, &file))
    return;
  ep_crowded_mark mark = ep_os_process_token();
  ep_os_write(&file, mapping->place.crowded, &mark, sizeof mark);
  ep_os_close(&file);
}

ep_error ep_claim_for_thread(struct ep_module *module, uint32_t id,
                             bool may_add_lane, intptr_t *bias) {
  struct ep_thread_lanes *threads = &module->memory.threads;
  if (!ep_is_counting(module->state))
    return EP_MISSING;
  const char *limit = find_limit(module);
  size_t before = threads->count;
  ep_error error =
      ep_thread_lanes_claim(threads, id, may_add_lane && !limit, bias);
  struct ep_budget cost = cost_of(&module->image, threads->count - before);
  module->process->budget.bytes -= cost.bytes;
  module->process->budget.mappings -= cost.mappings;
  if (error != EP_TOO_BIG || (may_add_lane && !limit))
    return error;
  if (!may_add_lane || !limit)
    return EP_BUSY;
  if (module->state == EP_MAPPED)
    report_limit(module, limit);
  return error;
}

void ep_refund_thread_lanes(struct ep_module *module) {
  struct ep_budget cost = cost_of(&module->image, module->memory.threads.count);
  module->process->budget.bytes += cost.bytes;
  module->process->budget.mappings += cost.mappings;
}
