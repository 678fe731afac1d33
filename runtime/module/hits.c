#include "hits.h"

#include "claim.h"

static uint64_t count_children(const struct ep_process *process) {
  return __atomic_load_n(process->children, __ATOMIC_SEQ_CST);
}

void ep_hits_note_lane(struct ep_module *module, const struct ep_lane *lane) {
  struct ep_process *process = module->process;
  if (!process->children)
    process->children = ep_os_allocate_shared(sizeof *process->children);
  module->had_lane_alone =
      !lane->was_in_use && process->children && !module->lacks_fork_handler;
  if (module->had_lane_alone)
    module->earlier_children = count_children(process);
}

/// Another process renews the label, or counts itself as a child, before it
/// looks at any counter.
static bool is_only_writer(const struct ep_module *module,
                           const struct ep_file *file) {
  uint64_t writer;
  return module->had_lane_alone &&
         module->earlier_children == count_children(module->process) &&
         !ep_os_read(file, module->memory.writer.mapping.place.writer, &writer,
                     sizeof writer) &&
         writer == ep_os_process_token();
}

void ep_drop_own_hits(struct ep_module *module) {
  const struct ep_image *image = &module->image;
  const struct ep_mapped_lane *lane = &module->memory.writer.mapping;
  struct ep_file file;
  ep_memory_gather(&module->memory);
  if (module->state != EP_MAPPED || ep_open_own_file(module, &file))
    return;
  uint8_t *dropped =
      is_only_writer(module, &file) ? ep_counts_new(image) : NULL;
  if (dropped) {
    ep_transfer(image, (struct ep_transfer){EP_WITHDRAW, dropped, lane->counts,
                                            lane->baseline});
    if (!is_only_writer(module, &file))
      ep_transfer(image,
                  (struct ep_transfer){EP_COPY, lane->counts, dropped, NULL});
  }
  ep_counts_free(image, dropped);
  ep_os_close(&file);
}

static ep_error move_to_second_lane(struct ep_module *module) {
  const struct ep_image *image = &module->image;
  const struct ep_mapped_lane *first = &module->memory.writer.mapping;
  struct ep_claim claim;
  struct ep_mapped_lane second;
  EP_TRY(ep_claim_further_lane(module, false, &claim));
  ep_error error = ep_mapping_open(&second, image, &claim.lane);
  ep_os_close(&claim.lane.file);
  EP_TRY(error);
  ep_transfer(
      image, (struct ep_transfer){EP_MOVE, second.counts, first->counts, NULL});
  if (!EP_OS_WRITES_BACK) // A failure shows at the next flush.
    ep_os_sync_mapping(second.counts, image->counts_size);
  ep_mapping_close(&second, image);
  return EP_OK;
}

void ep_set_hits_aside(struct ep_module *module) {
  const struct ep_image *image = &module->image;
  const struct ep_mapped_lane *lane = &module->memory.writer.mapping;
  if (module->state != EP_MAPPED)
    return;
  ep_error error = ep_counts_are_blank(image, lane->counts)
                       ? EP_OK
                       : move_to_second_lane(module);
  if (error)
    ep_say(
        &module->process->log,
        (struct ep_message){image->path, module->profile, error},
        "a reset has left the earlier hits in '%s', and a buffer, a snapshot "
        "or another file may be wrong about those lines",
        module->profile);
  else
    ep_transfer(image,
                (struct ep_transfer){EP_MOVE, NULL, lane->baseline, NULL});
}
