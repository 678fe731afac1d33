// The environment, read and changed without libc. Its setenv takes a lock and
// calls malloc, so it could not be used from a signal handler.

#include "linux.h"

#include <elf.h>
#include <sys/utsname.h>

/// Null unless the entry is that of the variable.
static const char *value_in(const char *entry, const char *name) {
  size_t length = strlen(name);
  return !strncmp(entry, name, length) && entry[length] == '='
             ? entry + length + 1
             : NULL;
}

bool ep_os_is_privileged(void) { return ep_linux_auxval(AT_SECURE); }

const char *ep_os_getenv(const char *name) {
  if (ep_os_is_privileged())
    return NULL;
  for (char **entry = __environ; entry && *entry; ++entry) {
    const char *value = value_in(*entry, name);
    if (value)
      return *value ? value : NULL;
  }
  return NULL;
}

/// libc copies a list that is not its own before it changes the length. The
/// memory is never freed, since the environment outlives this module.
ep_error ep_os_setenv(const char *name, const char *value) {
  char **old = __environ;
  size_t count = 0, size = strlen(name) + strlen(value) + sizeof "=";
  while (old && old[count])
    ++count;
  char **list = (char **)ep_os_allocate((count + 2) * sizeof *list + size);
  if (!list)
    return EP_NO_MEMORY;
  size_t kept = 0;
  for (size_t i = 0; i < count && old[i]; ++i)
    if (!value_in(old[i], name))
      list[kept++] = old[i];
  struct ep_text entry = ep_text_in((char *)(list + count + 2), size);
  ep_text_format(&entry, "%s=%s", name, value);
  list[kept] = entry.chars;
  __atomic_store_n(&__environ, list, __ATOMIC_RELEASE);
  return EP_OK;
}

void ep_os_current_folder(char *buffer, size_t capacity) {
  // A folder outside the root has a name that does not start with a slash.
  if (EP_SYSCALL(SYS_getcwd, buffer, capacity) < 0 || *buffer != '/')
    buffer[0] = '\0';
}

void ep_os_host_name(char *buffer, size_t capacity) {
  struct utsname names;
  struct ep_text name = ep_text_in(buffer, capacity);
  if (!EP_SYSCALL(SYS_uname, &names))
    ep_text_add(&name, names.nodename);
}
