#include "module.h"

#include "../memory/thread_table.h"
#include "recording.h"
#include "requests.h"
#include "threads.h"
#include "value_hooks.h"

// The compiler or the program may override each of these.
enum { AUTOMATIC_START = 0x65766572 };
EP_HIDDEN EP_WEAK int __llvm_profile_runtime = AUTOMATIC_START;
EP_HIDDEN EP_WEAK uint64_t __llvm_profile_raw_version = EP_RAW_VERSION;
EP_HIDDEN EP_WEAK EP_BULKY char __llvm_profile_filename[EP_PATH_MAX];
EP_HIDDEN EP_ANY_COPY intptr_t EP_COUNTER_BIAS = 0;
EP_HIDDEN EP_ANY_COPY intptr_t EP_BITMAP_BIAS = 0;

__attribute__((used)) static const char stamp[] =
    EP_RAW_VERSION_STAMP EP_QUOTE(EP_RAW_VERSION);

static struct {
  struct ep_module module;
  char paths[2 * EP_PATH_MAX];
} state;
static bool load_has_begun;

/// Where code reads the bias of each part: the symbol, and the address that the
/// pass has registered. They differ if objcopy has made the latter local.
/// Being volatile keeps the address out of the runtime's own code, where
/// `everprof doctor` would take it for a use.
static intptr_t *volatile biases[EP_VALUES][2] = {{&EP_COUNTER_BIAS},
                                                  {&EP_BITMAP_BIAS}};

struct ep_module *ep_this_module(void) { return &state.module; }

const char *ep_compiled_pattern(void) { return __llvm_profile_filename; }

bool ep_starts_manually(void) {
  return __llvm_profile_runtime != AUTOMATIC_START;
}

/// Points code at the counts, or back at the sections if there is none.
static void publish_biases(const struct ep_module *module) {
  for (enum ep_part part = 0; part < EP_VALUES; ++part) {
    intptr_t bias = module->writer.mapping.counts
                        ? ep_writer_bias(&module->writer, &module->image, part)
                        : 0;
    for (size_t i = 0; i < EP_LENGTH(biases[part]) && biases[part][i]; ++i)
      __atomic_store_n(biases[part][i], bias, __ATOMIC_RELEASE);
  }
}

void ep_follow_counts(struct ep_module *module) {
  publish_biases(module);
  if (module->values)
    ep_value_hooks_follow(module);
  if (module->has_threads)
    ep_thread_erase_all(0);
}

/// If one module's profile has been removed, the others' probably have too.
static void restore_removed_profiles(struct ep_process *process) {
  ep_error verdict = EP_NULL;
  for (struct ep_member *it = process->newest; it && verdict == EP_NULL;
       it = it->older)
    verdict = it->perform(EP_CHECK, NULL);
  if (verdict == EP_MISSING)
    ep_process_ask(process, EP_RESTORE, NULL);
}

static enum ep_phase refuse(struct ep_module *module, const char *reason) {
  ep_say(&module->process->log,
         (struct ep_message){module->image.path, module->image.path, EP_OK},
         "not recorded: %s", reason);
  return EP_REFUSED;
}

static enum ep_phase start_counting(struct ep_module *module) {
  struct ep_image *image = &module->image;
  *image = (struct ep_image){
      .sections = ep_os_sections(),
      .build_id = module->placement.build_id,
      .path = module->placement.path,
      .version = __llvm_profile_raw_version,
      .call_slots = module->process->destination.call_slots,
      .page = ep_os_page_size(),
  };
  if (!image->sections.counters.size)
    return EP_INERT;
  const char *fault = ep_image_measure(image);
  if (fault)
    return refuse(module, fault);

  bool waits = ep_starts_manually();
  if (!waits) {
    restore_removed_profiles(module->process);
    ep_recording_follow(module);
  }
  if ((!module->writer.mapping.counts &&
       ep_writer_detach(&module->writer, image)) ||
      ep_value_hooks_start(module) || ep_os_watch_forks())
    return refuse(module, EP_OUT_OF_MEMORY);
  publish_biases(module);
  return waits ? EP_WAITING : EP_ACTIVE;
}

/// Returns the process, locked, or null.
static struct ep_process *join_process(struct ep_process *found) {
  if (found && ep_process_lock(found, true))
    return found;
  struct ep_process *process = ep_process_new();
  if (process && ep_process_lock(process, true))
    return process;

  static const char line[] =
      "everprof: a module is not recorded: " EP_OUT_OF_MEMORY "\n";
  struct ep_file output = ep_os_standard_error();
  ep_os_send(&output, line, sizeof line - 1);
  return NULL;
}

void ep_on_load(void) {
  if (__atomic_exchange_n(&load_has_begun, true, __ATOMIC_ACQ_REL))
    return;
  struct ep_module *module = &state.module;
  struct ep_held_signals held;
  ep_os_hold_signals(&held);
  // The two paths are short as a rule, and then share a page with the rest.
  module->placement.path = state.paths;
  ep_os_locate(&module->placement);
  module->profile = state.paths + strlen(state.paths) + 1;
  module->process = join_process(module->placement.process);
  if (module->process) {
    __atomic_store_n(&module->phase, start_counting(module), __ATOMIC_RELEASE);
    module->member.perform = ep_perform;
    ep_process_add(module->process, &module->member);
    *ep_os_process_pointer() = module->process;
    ep_process_unlock(module->process);
  }
  ep_os_restore_signals(&held);
}

EP_HIDDEN void EP_REGISTER(intptr_t *counter_bias, intptr_t *bitmap_bias) {
  biases[EP_COUNTERS][1] = counter_bias;
  biases[EP_BITMAP][1] = bitmap_bias;
  ep_on_load();
  publish_biases(&state.module);
}

static void free_counts(struct ep_module *module) {
  ep_value_hooks_stop(module);
  ep_threads_free(module);
  ep_writer_free(&module->writer, &module->image);
  publish_biases(module);
  ep_counts_free(&module->image, module->saved);
  ep_image_free(&module->image);
}

void ep_on_unload(bool unmapped) {
  struct ep_module *module = &state.module;
  struct ep_process *process = module->process;
  if (!process)
    return;
  struct ep_held_signals held;
  ep_os_hold_signals(&held);
  bool locked = ep_process_lock(process, unmapped);
  if (locked && module->phase == EP_ACTIVE)
    ep_recording_finish(module);

  // A patient wait fails only if no other thread can be using the list.
  if (locked || unmapped)
    ep_process_remove(process, &module->member);
  module->phase = EP_UNLOADED;
  if (unmapped) {
    free_counts(module);
    module->process = *ep_os_process_pointer() = NULL;
  }
  if (locked) {
    process->pinned |= !unmapped;
    bool last = !process->oldest && !process->pinned;
    ep_process_unlock(process);
    if (last)
      ep_process_free(process);
  }
  ep_os_restore_signals(&held);
}

void ep_before_fork(void) {
  if (state.module.process)
    ep_process_begin_fork(state.module.process);
}

void ep_after_fork(bool in_child) {
  struct ep_process *process = state.module.process;
  if (!process || !ep_process_end_fork(process))
    return;
  if (!in_child) {
    ep_process_unlock(process);
    return;
  }
  struct ep_call call = {.process = process};
  ep_os_hold_signals(&call.held);
  ep_process_ask(process, EP_FORKED, NULL);
  ep_call_end(&call);
}

bool ep_call_begin(struct ep_call *call) {
  // Another module's constructor may call in before this one's has run.
  ep_on_load();
  call->process = state.module.process;
  if (!call->process)
    return false;
  ep_os_hold_signals(&call->held);
  if (ep_process_lock(call->process, false))
    return true;
  ep_os_restore_signals(&call->held);
  return false;
}

void ep_call_end(struct ep_call *call) {
  ep_process_unlock(call->process);
  ep_os_restore_signals(&call->held);
}

ep_error ep_ask_all(enum ep_verb verb) {
  struct ep_call call;
  if (!ep_call_begin(&call))
    return EP_BUSY;
  ep_error error = ep_process_ask(call.process, verb, NULL);
  ep_call_end(&call);
  return error;
}
