#include "target.h"

#include "support/basics.h"

#include <string.h>

struct target parse_target(const char *triple) {
  const char *machine =
      g_strdup_printf("%.*s", (int)strcspn(triple, "-"), triple);
  if (!strcmp(machine, "arm64"))
    machine = "aarch64";
  if (!strcmp(machine, "amd64"))
    machine = "x86_64";
  struct target target = {triple, triple, ABI_LINUX,
                          !strcmp(machine, "aarch64")};

  // The vendor makes no difference, and nor does a version of MSVC.
  const char *system = strstr(triple, "-linux");
  if (system) {
    target.name =
        g_strdup_printf("%s%s", machine, system[6] ? system : "-linux-gnu");
  } else if (strstr(triple, "-mingw") || strstr(triple, "-windows-gnu")) {
    target.name = g_strdup_printf("%s-w64-mingw32", machine);
    target.abi = ABI_MINGW;
  } else if (strstr(triple, "-windows") || strstr(triple, "-win32")) {
    target.name = g_strdup_printf("%s-pc-windows-msvc", machine);
    target.abi = ABI_MSVC;
  }
  return target;
}
