#include "process.h"

static bool asks_for_module_scope(struct ep_log *log) {
  static const char name[] = "EVERPROF_SCOPE";
  const char *scope = ep_os_getenv(name);
  if (scope && !strcmp(scope, "module"))
    return true;
  if (scope && strcmp(scope, "process") != 0)
    ep_say(log, (struct ep_message){name, name, EP_OK},
           "'%s' is neither 'process' nor 'module'; using 'process'", scope);
  return false;
}

static struct ep_budget read_budget(struct ep_log *log) {
  // Linux allows a process 65,530 mappings unless it is told otherwise.
  enum { MEGABYTES = 1024, MAPPINGS = 8192, SHARE = 8, MOST = 1 << 28 };
  unsigned usual = ep_min(MEGABYTES, (ep_os_address_limit() >> 20) / SHARE);
  uint64_t megabytes = ep_read_number(EP_MEGABYTES_VARIABLE, usual, MOST, log);
  return (struct ep_budget){
      megabytes << 20,
      ep_read_number(EP_MAPPINGS_VARIABLE, MAPPINGS, MOST, log)};
}

struct ep_process *ep_process_new(void) {
  struct ep_process *process = ep_os_allocate(sizeof *process);
  if (!process)
    return NULL;
  // Stamps from before a module has joined are smaller than all others.
  process->clock = UINT32_MAX;
  process->store.publisher.folder_mode = EP_DEFAULT_FOLDER_MODE;
  ep_destination_init(&process->destination, &process->log);
  process->is_sandboxed =
      ep_read_number("EVERPROF_SANDBOX", 0, 1, &process->log);
  process->has_module_scope = asks_for_module_scope(&process->log);
  process->budget = read_budget(&process->log);
  const char *socket = ep_os_getenv(EP_TEST_SOCKET_VARIABLE);
  struct ep_text name = EP_TEXT(process->test_socket);
  ep_text_add(&name, socket ? socket : "");
  ep_forks_init(&process->forks);
  return process;
}

void ep_process_free(struct ep_process *process) {
  ep_os_free(process->stack.start, process->stack.size);
  ep_os_free(process->children, sizeof *process->children);
  ep_forks_free(&process->forks);
  ep_log_close(&process->log);
  ep_index_free(&process->store.index);
  ep_os_free(process, sizeof *process);
}

/// The link that leads to a member from the older ones. Those links are whole
/// at every instant.
static struct ep_member **link_to(struct ep_process *process,
                                  const struct ep_member *member) {
  return member->older ? &member->older->newer : &process->oldest;
}

void ep_process_add(struct ep_process *process, struct ep_member *member) {
  member->older = process->newest;
  __atomic_store_n(link_to(process, member), member, __ATOMIC_RELEASE);
  process->newest = member;
}

void ep_process_remove(struct ep_process *process, struct ep_member *member) {
  if (*link_to(process, member) != member)
    return;
  *link_to(process, member) = member->newer;
  *(member->newer ? &member->newer->older : &process->newest) = member->older;
}

void ep_process_repair_list(struct ep_process *process) {
  process->newest = NULL;
  for (struct ep_member *it = process->oldest; it; it = it->newer) {
    it->older = process->newest;
    process->newest = it;
  }
}

void ep_process_call(struct ep_process *process, void (*function)(void *),
                     void *argument) {
  // A sandbox's handler of SIGSYS runs on it too.
  enum { STACK_SIZE = 1 << 16 };
  EP_ASSERT(ep_process_is_locked(process));
  process->stack.size = STACK_SIZE;
  if (!process->stack.start)
    process->stack.start = ep_os_allocate(STACK_SIZE);
  if (process->stack.start)
    ep_os_call_on_stack(process->stack, function, argument);
  else
    function(argument);
}

ep_error ep_process_ask(struct ep_process *process, enum ep_verb verb,
                        void *argument) {
  EP_ASSERT(ep_process_is_locked(process));
  ep_error first = EP_OK;
  for (struct ep_member *it = process->oldest; it; it = it->newer) {
    ep_error error = it->perform(verb, argument);
    first = first ? first : error;
  }
  return first;
}
