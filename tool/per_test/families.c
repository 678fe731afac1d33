#include "families.h"

#include "profile/test_folder.h"
#include "watch.h"

#include <errno.h>
#include <signal.h>

struct family {
  const char *folder, *pattern;
  struct watch *watch;
  GMutex watch_lock; ///< It is taken only under `lock`.

  // These are guarded by `lock`.
  pid_t pid;
  uint64_t process;
  struct family *parent;
  const char *test; ///< Interned, or null.
};

static GMutex lock;
static EP_LIST(struct family *) families;
static bool has_had_test;

/// The first name is the family's own, and is empty between its tests.
static strings names_of(const struct family *family) {
  strings names = {0};
  EP_APPEND(names, family->test ? family->test : "");
  for (const struct family *it = family->parent; it; it = it->parent)
    if (it->test)
      EP_APPEND(names, it->test);
  return names;
}

static bool descends_from(const struct family *it, const struct family *root) {
  while (it && it != root)
    it = it->parent;
  return it;
}

static bool is_free(struct family *family) {
  for (size_t i = 0; i < families.count; ++i)
    if (families.items[i]->parent == family)
      return false;
  if (!kill(family->pid, 0) || errno != ESRCH)
    return false;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&family->watch_lock);
  return !has_writers(family->watch);
}

static const struct family *start_family(const struct run_place *run,
                                         struct test_call call,
                                         struct family *parent) {
  struct family *family = NULL;
  for (size_t i = 0; !family && i < families.count; ++i)
    if (families.items[i] != parent && is_free(families.items[i]))
      family = families.items[i];
  if (!family) {
    family = EP_APPEND(families, allocate(sizeof *family));
    family->folder = make_test_folder(run->folder, run->prefix, run->test);
    family->pattern = g_strconcat(family->folder, "%m.profraw", NULL);
  }
  family->pid = call.pid;
  family->process = call.process;
  family->parent = parent;
  family->test = NULL;
  strings names = names_of(family);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&family->watch_lock);
  if (family->watch)
    begin_period(family->watch, PROCESS_GONE, names);
  else
    family->watch = start_watching(family->folder, names);
  free((void *)names.items);
  return family;
}

/// Lets go of `lock` before the slow part, so that families need not take
/// turns.
static void change_test(struct family *family, const char *name) {
  family->test = *name ? g_intern_string(name) : NULL;
  has_had_test |= *name;
  EP_LIST(struct change {
    struct family *family;
    strings names;
  })
  changes = {0};
  for (size_t i = 0; i < families.count; ++i)
    if (descends_from(families.items[i], family)) {
      g_mutex_lock(&families.items[i]->watch_lock);
      EP_APPEND(changes, (struct change){families.items[i],
                                         names_of(families.items[i])});
    }
  g_mutex_unlock(&lock);
  EP_FOR_EACH (it, changes) {
    begin_period(it->family->watch,
                 it->family == family ? OWN_CALL : OUTER_CALL, it->names);
    g_mutex_unlock(&it->family->watch_lock);
    free((void *)it->names.items);
  }
  free(changes.items);
}

enum ep_test_reply answer_call(const struct run_place *run,
                               struct test_call call, const char **pattern) {
  g_mutex_lock(&lock);
  struct family *family = NULL;
  for (size_t i = 0; !family && i < families.count; ++i)
    if (!strcmp(families.items[i]->pattern, call.pattern))
      family = families.items[i];
  if (family && family->process == call.process) {
    change_test(family, call.name);
    return EP_NOTED;
  }

  enum ep_test_reply reply = EP_MOVE_FIRST;
  if (!family && strcmp(call.pattern, run->pattern) != 0)
    reply = EP_OTHER_PATTERN;
  // As when ctest runs each of a program's tests by itself.
  else if (!family && run->test &&
           (!*call.name || !strcmp(call.name, run->test)))
    reply = EP_NOTED;
  else
    *pattern = start_family(run, call, family)->pattern;
  g_mutex_unlock(&lock);
  return reply;
}

bool close_families(const struct run_place *run) {
  const char *no_name = "";
  for (size_t i = 0; i < families.count; ++i) {
    begin_period(families.items[i]->watch, PROCESS_GONE,
                 (strings){&no_name, .count = 1});
    if (run->test)
      fold_test(families.items[i]->folder);
  }
  return has_had_test;
}
