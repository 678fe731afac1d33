// everprof_begin_test and everprof_end_test. It is `everprof run` that looks at
// the profiles and works out what a test has counted, so children need do
// nothing.

#include "../module/call.h"
#include "../module/lifetime.h"

/// A library for hosts that have no runtime exports the two functions.
#ifndef EP_TEST_API
#define EP_TEST_API EP_HIDDEN
#endif

#ifdef __linux__

/// Leaves the reply in the process's work space for a name.
static ep_error send_test_request(struct ep_process *process,
                                  const char *name) {
  char *pattern = process->destination.pattern;
  struct ep_test_request request = {
      EP_TEST_REQUEST_VERSION, ep_os_process_token(), (uint32_t)strlen(pattern),
      (uint32_t)strlen(name)};
  struct ep_span pieces[] = {{(uint8_t *)&request, sizeof request},
                             {(uint8_t *)pattern, request.pattern_size},
                             {(uint8_t *)name, request.name_size}};
  // A module that fails has said why, and keeps no other from its test.
  ep_process_ask(process, EP_SETTLE, NULL);
  return ep_os_ask_server(process->test_socket, pieces, EP_LENGTH(pieces),
                          process->name.path, sizeof process->name.path);
}

/// Returns null, or what has gone wrong and what to do about it.
static const char *change_test(struct ep_process *process, const char *name) {
  const char *reply = process->name.path;
  ep_error error = send_test_request(process, name);
  if (!error && *reply == EP_MOVE_FIRST) {
    if (ep_os_setenv("LLVM_PROFILE_FILE", reply + 1))
      return EP_OUT_OF_MEMORY;
    ep_destination_reread(&process->destination);
    error = send_test_request(process, name);
  }
  if (error == EP_NO_FDS)
    return "too many files are open; raise the limit (ulimit -n)";
  if (error || !*reply)
    return "'everprof run' cannot be reached; run it as the same user, and in "
           "the same container and network namespace";
  if (*reply == EP_NOT_UNDERSTOOD)
    return "'everprof run' is of another version; build with that one";
  return *reply == EP_NOTED ? NULL
                            : "it records in a file of its own choice; leave "
                              "LLVM_PROFILE_FILE as 'everprof run' has set it";
}

/// `name` is null if it is unfit, and empty to end a test.
static int mark_test(const char *name) {
  ep_load();
  const struct ep_module *module = ep_this_module();
  struct ep_call call;
  if (!module->process || !*module->process->test_socket)
    return 0;
  if (!ep_call_begin(&call))
    return -1;
  const char *fault = change_test(call.process, name ? name : "");
  if (!fault && !name)
    fault = "give everprof_begin_test a name of 1 to 65,536 bytes";
  if (fault)
    ep_say(&call.process->log,
           (struct ep_message){module->placement.path, fault, EP_OK},
           "a test is not recorded by name: %s", fault);
  ep_call_end(&call);
  return fault ? -1 : 0;
}

#else

/// There is no `everprof run` here.
static int mark_test(const char *name) { return (void)name, 0; }

#endif

EP_TEST_API int everprof_begin_test(const char *name) {
  return mark_test(name && *name && strlen(name) <= EP_MAX_TEST_NAME ? name
                                                                     : NULL);
}

EP_TEST_API int everprof_end_test(void) { return mark_test(""); }
