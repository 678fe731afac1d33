#include "destination.h"

#include "../file/pattern.h"
#include "../memory/thread_table.h"
#include "../profile/values.h"

/// Stock's mark for "this process tree has dealt with the old file".
#define RUN_MARK "__LLVM_PROFILE_RT_INIT_ONCE"

enum { DEFAULT_THREAD_LANES = 128 };

/// A setting too long for the buffer fills it, and then fails to expand.
static void copy_setting(char to[EP_PATH_MAX], const char *from) {
  struct ep_text text = ep_text_in(to, EP_PATH_MAX);
  ep_text_add(&text, from ? from : "");
}

bool ep_destination_is_reachable(const struct ep_destination *destination) {
  struct ep_file_id root = ep_os_root();
  return !root.inode || !destination->root.inode ||
         ep_same_file(root, destination->root);
}

bool ep_destination_is_closed(const struct ep_destination *destination) {
  // The descriptor's number may have been used again.
  struct ep_file_id id;
  return destination->stdio && *destination->stdio_path &&
         (ep_os_identify(destination->stdio_path, &id) ||
          !ep_same_file(id, destination->stdio_id));
}

static void set_pattern(struct ep_destination *destination,
                        const char *pattern) {
  copy_setting(destination->pattern, pattern);
  copy_setting(destination->temporary, ep_os_getenv("TMPDIR"));
  ep_os_current_folder(destination->folder, EP_PATH_MAX);
  destination->root = ep_os_root();
  ep_os_host_name(destination->host, sizeof destination->host);
}

unsigned ep_read_number(const char *name, unsigned usual, unsigned most,
                        struct ep_log *log) {
  const char *text = ep_os_getenv(name);
  if (!text)
    return usual;
  unsigned number = 0;
  for (const char *digit = text; *digit; ++digit) {
    if (*digit < '0' || *digit > '9') {
      ep_say(log, (struct ep_message){name, name, EP_OK},
             "'%s' is not a whole number; using %u", text, usual);
      return usual;
    }
    number = (unsigned)ep_min(number * 10 + (unsigned)(*digit - '0'), most);
  }
  return number;
}

void ep_destination_init(struct ep_destination *destination,
                         struct ep_log *log) {
  set_pattern(destination, ep_os_getenv("LLVM_PROFILE_FILE"));
  ep_log_open(log, destination->folder);
  destination->new_run = true;
  destination->refuses_mapping = ep_os_getenv("LLVM_PROFILE_NO_MMAP");
  destination->verbose = ep_os_getenv("LLVM_PROFILE_VERBOSE");
  destination->max_thread_lanes = ep_read_number(
      "EVERPROF_THREAD_LANES", DEFAULT_THREAD_LANES, EP_THREAD_SLOTS, log);
  unsigned slots =
      ep_read_number("LLVM_VP_MAX_NUM_VALS_PER_SITE", EP_DEFAULT_CALL_SLOTS,
                     EP_MAX_CALL_SLOTS, log);
  destination->call_slots = slots ? slots : EP_DEFAULT_CALL_SLOTS;
}

void ep_destination_reread(struct ep_destination *destination) {
  const char *pattern = ep_os_getenv("LLVM_PROFILE_FILE");
  if (pattern && !destination->named_by_program &&
      strcmp(pattern, destination->pattern) != 0)
    set_pattern(destination, pattern);
}

void ep_destination_set_name(struct ep_destination *destination,
                             const char *pattern) {
  destination->named_by_program = true;
  set_pattern(destination, pattern && *pattern ? pattern : EP_DEFAULT_PATTERN);
}

void ep_destination_set_stdio(struct ep_destination *destination,
                              struct ep_stdio stdio) {
  destination->stdio = stdio.stream;
  struct ep_text path = EP_TEXT(destination->stdio_path);
  if (!stdio.stream || ep_os_stdio_path(stdio, &path, &destination->stdio_id))
    destination->stdio_path[0] = '\0';
}

static void expand_name(const struct ep_destination *destination,
                        const struct ep_image *image, const char *compiled_in,
                        uint32_t pid, struct ep_log *log,
                        struct ep_name *name) {
  struct ep_pattern_values values = {.pid = pid,
                                     .host = destination->host,
                                     .temporary = destination->temporary,
                                     .build_id = image->build_id,
                                     .identity = image->identity,
                                     .folder = destination->folder};
  name->pattern = *destination->pattern ? destination->pattern
                  : *compiled_in        ? compiled_in
                                        : EP_DEFAULT_PATTERN;
  struct ep_text path = EP_TEXT(name->path);
  const char *fault =
      strlen(name->pattern) >= EP_PATH_MAX - 1
          ? "it is too long; shorten it"
          : ep_pattern_expand(name->pattern, &values, &path, &name->merges);
  if (!fault)
    return;

  ep_say(log, (struct ep_message){image->path, name->pattern, EP_OK},
         "using '" EP_DEFAULT_PATTERN "' in place of the pattern '%s': %s",
         name->pattern, fault);
  name->pattern = EP_DEFAULT_PATTERN;
  name->merges = false;
  path = EP_TEXT(name->path);
  if (ep_pattern_expand(name->pattern, &values, &path, &name->merges))
    copy_setting(name->path, name->pattern);
}

void ep_destination_name(const struct ep_destination *destination,
                         const struct ep_image *image, const char *compiled_in,
                         uint32_t pid, struct ep_log *log,
                         struct ep_name *name) {
  expand_name(destination, image, compiled_in, pid, log, name);
  // The caller chooses the working folder, and any links in it.
  size_t start = strncmp(name->pattern, "%c", 2) ? 0 : 2;
  if (ep_is_absolute(name->pattern + start) || !ep_os_is_privileged())
    return;
  if (image->sections.counters.size)
    ep_say(log, (struct ep_message){image->path, name->pattern, EP_OK},
           "not recorded: a set-uid program takes no variable and no relative "
           "name; build it with --dir");
  copy_setting(name->path, name->pattern = "/dev/null");
}

bool ep_destination_replaces(const struct ep_destination *destination,
                             const struct ep_name *name) {
  return destination->new_run && !name->merges && !ep_os_getenv(RUN_MARK);
}

ep_error ep_destination_begin_run(struct ep_destination *destination,
                                  const struct ep_name *name) {
  bool marks = ep_destination_replaces(destination, name);
  destination->new_run = false;
  return marks ? ep_os_setenv(RUN_MARK, RUN_MARK) : EP_OK;
}
