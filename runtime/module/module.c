#include "module.h"

// The compiler or the program may override each of these.
enum { AUTOMATIC_START = 0x65766572 };
EP_HIDDEN EP_WEAK int __llvm_profile_runtime = AUTOMATIC_START;
EP_HIDDEN EP_WEAK uint64_t __llvm_profile_raw_version = EP_RAW_VERSION;
EP_HIDDEN EP_WEAK EP_BULKY char __llvm_profile_filename[EP_PATH_MAX];

/// Under -mcmodel=large, the overriding ones may be more than 2 GB away. Being
/// volatile makes the runtime's code reach them through these full addresses.
static const volatile struct {
  const int *start;
  const uint64_t *version;
  const char *pattern;
} compiled = {&__llvm_profile_runtime, &__llvm_profile_raw_version,
              __llvm_profile_filename};

__attribute__((used)) static const char stamp[] =
    EP_RAW_VERSION_STAMP EP_QUOTE(EP_RAW_VERSION);

const char *ep_compiled_pattern(void) { return compiled.pattern; }

uint64_t ep_compiled_version(void) { return *compiled.version; }

bool ep_starts_manually(void) {
#ifdef EP_IS_TESTS_LIBRARY
  return true; // So it never leaves a blank profile.
#else
  return *compiled.start != AUTOMATIC_START;
#endif
}

struct ep_module *ep_this_module(void) {
  static struct ep_module module EP_BULKY_AT_END;
  return &module;
}

/// The diagram in module.h.
static inline bool is_step(enum ep_state from, enum ep_state to) {
  switch (to) {
  case EP_UNLOADED:
    return false;
  case EP_LOADING:
    return from == EP_UNLOADED;
  case EP_INERT:
  case EP_REFUSED:
    return from == EP_LOADING;
  case EP_WAITING:
    return from == EP_LOADING || from == EP_WAITING_DUMPED;
  case EP_WAITING_DUMPED:
    return from == EP_WAITING || from == to;
  case EP_DUMPED:
    return ep_is_started(from) || from == EP_WAITING_DUMPED || from == to;
  case EP_FINISHED:
    return from != EP_UNLOADED && from != to;
  default:
    return from == EP_LOADING ||
           (ep_is_counting(from) && from != EP_WAITING_DUMPED);
  }
}

static inline bool memory_agrees(const struct ep_module *module,
                                 enum ep_state state) {
  const struct ep_writer *writer = &module->memory.writer;
  return !ep_is_counting(state) ||
         (writer->mapping.counts && writer->borrowed == (state == EP_SHARING) &&
          ep_writer_has_lane(writer) ==
              (state == EP_MAPPED || state == EP_SHARING));
}

void ep_module_enter(struct ep_module *module, enum ep_state state) {
  EP_ASSERT(is_step(module->state, state));
  EP_ASSERT(memory_agrees(module, state));
  __atomic_store_n(&module->state, state, __ATOMIC_RELEASE);
}

static void enter_child(struct ep_module *module) {
  if (module->is_changing) {
    module->saved = NULL; // It may have been freed.
    ep_memory_salvage(&module->memory);
  } else if (ep_child_keeps_lane(module)) {
    return;
  } else {
    ep_memory_inherit(&module->memory);
  }
  if (module->memory.writer.borrowed)
    ep_module_enter(module, EP_SHARING);
  else if (module->state == EP_MAPPED || module->state == EP_SHARING)
    ep_module_enter(module, EP_FAILED);
}

void ep_module_catch_up(struct ep_module *module) {
  struct ep_forks *forks = &module->process->forks;
  EP_ASSERT(ep_process_is_locked(module->process));
  // The lock may have been taken by a release that does not do this.
  ep_forks_catch_up(forks);
  if (module->incarnation != ep_incarnation(forks)) {
    if (ep_is_counting(module->state))
      enter_child(module);
    module->is_changing = module->skips_staging = false;
    module->absent_threads = 0;
    module->incarnation = ep_incarnation(forks);
  }
  EP_ASSERT(module->is_changing || memory_agrees(module, module->state));
}

void ep_module_begin(struct ep_module *module) {
  ep_module_catch_up(module);
  module->is_changing = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

void ep_module_end(struct ep_module *module) {
  __atomic_store_n(&module->is_changing, false, __ATOMIC_RELEASE);
}
