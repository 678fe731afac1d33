// Dies inside the plugin, as if for lack of memory.

#include <dlfcn.h>
#include <signal.h>
#include <stddef.h>

static void notify(unsigned sum) {
  if (sum == 1)
    raise(SIGKILL);
}

int main(int count, char **arguments) {
  void *plugin = count == 2 ? dlopen(arguments[1], RTLD_NOW) : NULL;
  if (!plugin)
    return 2;
  int (*check_all)(const char *const *, void (*)(unsigned));
  *(void **)&check_all = dlsym(plugin, "check_all");
  return check_all((const char *[]){"one", "two", "", "never", NULL}, notify) !=
         4;
}
