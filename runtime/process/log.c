#include "log.h"

#include "../abi.h"

#define MAX_TOPICS 512

void ep_log_open(struct ep_log *log, const char *folder) {
  const char *setting = ep_os_getenv("EVERPROF_LOG");
  log->silent = setting && !strcmp(setting, "off");
  log->said = ep_os_allocate_shared(MAX_TOPICS * sizeof *log->said);

  struct ep_text path = EP_TEXT(log->path);
  if (setting && !ep_is_absolute(setting) && *folder)
    ep_text_format(&path, "%s/", folder);
  if (setting)
    ep_text_add(&path, setting);
  if (path.cut)
    log->path[0] = '\0';
}

void ep_log_close(struct ep_log *log) {
  ep_os_free(log->said, MAX_TOPICS * sizeof *log->said);
}

/// Returns how many topics came before this one, or MAX_TOPICS if it has been
/// raised, or too many others have.
static size_t raise_topic(struct ep_log *log, uint64_t topic) {
  for (size_t i = 0; log->said && i < MAX_TOPICS; ++i) {
    uint64_t found = 0;
    if (__atomic_compare_exchange_n(&log->said[i], &found, topic, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return i;
    if (found == topic)
      break;
  }
  return log->said ? MAX_TOPICS : 0;
}

static void deliver(const struct ep_log *log, const char *line, size_t length) {
  struct ep_file file;
  if (log->path[0] && !ep_os_open(log->path, EP_OPEN_LOG, &file)) {
    ep_error error = ep_os_send(&file, line, length);
    ep_os_close(&file);
    if (!error)
      return;
  }
  // If this fails as well, there is no one left to tell.
  file = ep_os_standard_error();
  ep_os_send(&file, line, length);
}

void ep_say(struct ep_log *log, struct ep_message message, const char *format,
            ...) {
  uint64_t topic = ep_hash_string((uint64_t)message.error, format);
  topic = ep_hash_string(topic, message.subject ? message.subject : "");
  size_t earlier = log->silent ? MAX_TOPICS : raise_topic(log, topic | 1);
  if (earlier == MAX_TOPICS)
    return;

  struct ep_text line = EP_TEXT(log->line);
  ep_text_format(&line, "everprof: %s: ", message.module);
  va_list arguments;
  va_start(arguments, format);
  ep_text_vformat(&line, format, arguments);
  va_end(arguments);
  if (message.error) {
    ep_text_add(&line, ": ");
    ep_explain(&line, message.error);
  }

  // A path must not break the line or steer the terminal.
  for (size_t i = 0; i < line.length; ++i)
    if ((unsigned char)line.chars[i] < ' ' || line.chars[i] == '\x7f')
      line.chars[i] = '?';
  line.chars[line.length] = '\n';
  deliver(log, line.chars, line.length + 1);

  static const char last[] = "everprof: that was message " EP_QUOTE(
      MAX_TOPICS) ", and any more are "
                  "left out; deal with these to see the rest\n";
  if (earlier == MAX_TOPICS - 1)
    deliver(log, last, sizeof last - 1);
}
