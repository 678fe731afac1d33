#include "rustc.h"

#include "support/scratch.h"
#include "support/subprocess.h"

#include <stdlib.h>
#include <string.h>

static unsigned llvm_of(const char *rustc) {
  static const char key[] = "LLVM version: ";
  const char *output =
      capture((const char *[]){rustc, "-vV", NULL}, &(char *){NULL});
  const char *line = output ? strstr(output, key) : NULL;
  if (!line)
    fail("'%s -vV' gives no LLVM version; put rustc on PATH, or set RUSTC",
         rustc);
  return (unsigned)strtoul(line + sizeof key - 1, NULL, 10);
}

/// It cannot if its LLVM is linked statically, or has other options.
static bool can_load_plugin(const char *rustc, const struct build *build) {
  setenv("RUSTC_BOOTSTRAP", "1", true);
  return capture(
      (const char *[]){rustc,
                       g_strdup_printf("-Zllvm-plugins=%s", find_plugin(build)),
                       "--crate-type=lib", "--crate-name=probe", "--emit=obj",
                       "-o", scratch_path(), "/dev/null", NULL},
      &(char *){NULL});
}

void fit_to_rustc(struct recipe *recipe, struct installation installation) {
  const char *rustc = getenv("RUSTC");
  rustc = rustc && *rustc ? rustc : "rustc";
  unsigned llvm = llvm_of(rustc), raw = raw_version_of(llvm);
  const struct build *chosen = recipe->build, *fitting = NULL, *own = NULL;
  for (size_t i = installation.count; i--;) {
    const struct build *build = &installation.builds[i];
    if (build->llvm == llvm)
      own = build;
    if (build->raw_version == raw && (!chosen || chosen == build))
      fitting = build;
  }
  chosen = chosen ? chosen : installation.builds;
  if (!fitting)
    fail("rustc has LLVM %u, whose raw profile version is %u, but that of LLVM "
         "%u is %u; use everprof and clang for LLVM %u, or another rustc",
         llvm, raw, chosen->llvm, chosen->raw_version, llvm);
  recipe->build = fitting;
  // rustc cannot pass on an option, which the plugin would need for BOLT.
  if (own && !recipe->bolt_safe && recipe->mode == MODE_COVERAGE &&
      recipe->lines == LINES_MEASURED && can_load_plugin(rustc, own))
    recipe->rustc_build = own;
}
