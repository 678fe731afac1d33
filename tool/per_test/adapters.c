#include "adapters.h"

#include "support/scratch.h"
#include "support/subprocess.h"
#include "toolchain/installation.h"

#include <stdlib.h>

void switch_on_adapters(void) {
  const char *prefix = find_installation().builds->prefix;
  set_variable("EVERPROF_TEST_LIBRARY",
               g_strconcat(prefix, "/lib/libeverprof-tests.so", NULL));
  // pytest finds the plugin by its entry point. To name it in PYTEST_PLUGINS
  // would break each pytest that is run with another PYTHONPATH.
  const char *folder = g_strconcat(prefix, "/share/everprof/python", NULL),
             *path = getenv("PYTHONPATH");
  folder = strchr(folder, ':') ? scratch_link(folder) : folder;
  set_variable("PYTHONPATH",
               path && *path ? g_strconcat(path, ":", folder, NULL) : folder);
}
