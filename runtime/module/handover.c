#include "handover.h"

#include "../file/staging.h"
#include "recording.h"
#include "saving.h"

ep_error ep_save_by_name(struct ep_module *module) {
  if (module->destination->stdio || !ep_expanded_name(module)->is_staged)
    return ep_save(module);
  ep_recording_follow(module); // A run begins in the staging file.
  module->skips_staging = true;
  ep_error error = ep_save(module);
  module->skips_staging = false;
  ep_recording_follow(module);
  return error;
}

void ep_hand_over(struct ep_module *module) {
  struct ep_process *process = module->process;
  struct ep_memory *memory = &module->memory;
  if (ep_writer_has_lane(&memory->writer)) {
    ep_memory_transfer(memory, EP_COMMIT, NULL);
    ep_memory_detach(memory);
  }
  ep_error error = ep_staging_hand_over(&process->store, module->profile);
  if (error)
    ep_say(&process->log,
           (struct ep_message){module->placement.path, module->profile, EP_OK},
           "the counts stay in '%s', since the default profile is in use or "
           "cannot take them; merge both",
           module->profile);
}
