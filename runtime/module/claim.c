#include "claim.h"

#include "../file/pattern.h"
#include "../file/staging.h"

#define STDIO_NAME "(the FILE from __llvm_profile_set_file_object)"

const struct ep_name *ep_known_name(struct ep_module *module) {
  struct ep_process *process = module->process;
  ep_destination_name(module->destination, &module->image,
                      ep_compiled_pattern(), ep_process_id(process),
                      &process->log, &process->name);
  process->name.is_staged = false;
  return &process->name;
}

const struct ep_name *ep_expanded_name(struct ep_module *module) {
  struct ep_name *name = &module->process->name;
  ep_known_name(module);
  // Windows lets no one shorten a file that is mapped.
  name->is_staged = EP_OS_CAN_REMAP && !module->skips_staging &&
                    !strcmp(name->pattern, EP_DEFAULT_PATTERN) &&
                    ep_stage_path(name->path);
  return name;
}

const struct ep_name *ep_wanted_name(struct ep_module *module) {
  struct ep_process *process = module->process;
  if (!module->destination->stdio)
    return ep_expanded_name(module);
  process->name.pattern = STDIO_NAME;
  process->name.merges = true;
  process->name.is_staged = false;
  struct ep_text path = EP_TEXT(process->name.path);
  ep_text_add(&path, STDIO_NAME);
  return &process->name;
}

bool ep_lane_is_lost(const struct ep_module *module) {
  struct ep_file_id id;
  ep_error error = ep_os_identify(module->profile, &id);
  // After setuid, say, the file is out of sight but still there.
  bool gone = error ? error == EP_MISSING || error == EP_NOT_FOLDER
                    : !ep_same_file(id, module->memory.writer.mapping.file);
  return gone && ep_destination_is_reachable(module->destination);
}

bool ep_has_right_lane(const struct ep_module *module,
                       const struct ep_name *name) {
  const struct ep_destination *destination = module->destination;
  if (!ep_writer_has_lane(&module->memory.writer))
    return false;
  if (module->memory.writer.borrowed)
    return !destination->stdio && !ep_destination_is_reachable(destination);
  if (destination->stdio)
    return *destination->stdio_path &&
           ep_same_file(module->memory.writer.mapping.file,
                        destination->stdio_id);
  return module->wanted == ep_hash_string(0, name->path) &&
         !ep_lane_is_lost(module);
}

static ep_error claim_in_stdio(struct ep_module *module,
                               struct ep_claim_terms terms,
                               struct ep_claim *claim) {
  const struct ep_destination *destination = module->destination;
  terms.policy = EP_ONLY;
  bool usable = *destination->stdio_path &&
                !ep_destination_is_closed(destination) &&
                !ep_store_claim(&module->process->store, &module->image,
                                destination->stdio_path, terms, claim);
  return usable ? EP_OK : EP_STREAM;
}

static ep_error claim_by_name(struct ep_module *module,
                              const struct ep_name *name,
                              struct ep_claim_terms terms,
                              struct ep_claim *claim) {
  struct ep_process *process = module->process;
  struct ep_store *store = &process->store;
  terms.policy =
      ep_destination_replaces(module->destination, name) ? EP_REPLACE : EP_JOIN;
  ep_error error =
      ep_store_claim(store, &module->image, name->path, terms, claim);
  if (*store->aside)
    ep_say(&process->log,
           (struct ep_message){module->image.path, store->aside, EP_OK},
           "'%s' was not a whole raw profile; its bytes are kept in '%s', "
           "and recording starts afresh",
           name->path, store->aside);
  EP_TRY(error);
  if (name->is_staged && terms.policy == EP_REPLACE && claim->lane.fresh &&
      !claim->lane.place.lock && !claim->sibling_reason)
    ep_staging_begin(store, name->path);

  // Whoever uses %m expects files whose names they cannot foresee.
  if (claim->sibling_reason && claim->sibling_reason != EP_NO_LOCKS &&
      !(name->merges && (claim->sibling_reason == EP_FOREIGN ||
                         claim->sibling_reason == EP_READ_ONLY)))
    ep_say(&process->log, ep_about(module, name, claim->sibling_reason),
           "recording in '%s' in place of '%s'", store->path, name->path);
  error = ep_destination_begin_run(module->destination, name);
  if (error)
    ep_say(&process->log, ep_about(module, name, error),
           "child processes may replace '%s'", name->path);
  return EP_OK;
}

static void report_repair(struct ep_module *module,
                          const struct ep_claim *claim) {
  const char *path = module->process->store.path;
  if (claim->lane.was_repaired)
    ep_say(&module->process->log,
           (struct ep_message){module->image.path, path, EP_OK},
           "its function records in '%s' were damaged, and have been written "
           "again; remove that file unless you trust its earlier counts",
           path);
}

ep_error ep_claim_lane(struct ep_module *module, const struct ep_name *name,
                       bool is_to_be_mapped, struct ep_claim *claim) {
  struct ep_claim_terms terms = {.is_shared =
                                     is_to_be_mapped && module->image.has_hits};
  EP_TRY(module->destination->stdio
             ? claim_in_stdio(module, terms, claim)
             : claim_by_name(module, name, terms, claim));
  report_repair(module, claim);
  return EP_OK;
}

static bool module_holds(struct ep_file_id file, uint64_t lock) {
  return ep_memory_holds(&ep_this_module()->memory, file, lock);
}

static ep_error find_own_file(const struct ep_module *module) {
  struct ep_file_id id;
  EP_TRY(ep_os_identify(module->profile, &id));
  return ep_same_file(id, module->memory.writer.mapping.file) ? EP_OK
                                                              : EP_MISSING;
}

ep_error ep_claim_further_lane(struct ep_module *module, bool is_hasty,
                               struct ep_claim *claim) {
  EP_TRY(find_own_file(module));
  struct ep_claim_terms terms = {EP_ONLY, is_hasty, module->image.has_hits,
                                 module_holds};
  EP_TRY(ep_store_claim(&module->process->store, &module->image,
                        module->profile, terms, claim));
  if (claim->lane.file.lockless) {
    ep_os_close(&claim->lane.file);
    return EP_NO_LOCKS;
  }
  report_repair(module, claim);
  return EP_OK;
}

ep_error ep_open_own_file(const struct ep_module *module,
                          struct ep_file *file) {
  EP_TRY(find_own_file(module));
  return ep_os_open(module->profile, EP_OPEN_EXISTING, file);
}

void ep_remember_file(struct ep_module *module, const struct ep_name *name,
                      const struct ep_claim *claim) {
  struct ep_text profile = ep_text_in(module->profile, EP_PATH_MAX);
  ep_text_add(&profile, module->process->store.path);
  module->wanted = ep_hash_string(0, name->path);
  module->file = claim->lane.file.id;
  module->in_sibling = claim->sibling_reason;
  module->is_staged = name->is_staged && !module->in_sibling;
  module->is_named_by_pid = ep_pattern_has_pid(name->pattern);
}
