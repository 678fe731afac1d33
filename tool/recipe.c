#include "recipe.h"

#include "tool.h"

#include <assert.h>
#include <string.h>

const char *const mode_names[] = {"coverage", "pgo", "none", NULL};
const char *const counters_names[] = {"bias", "thread", "direct", NULL};
const char *const linker_names[] = {"lld", "bfd", "gold", "mold", NULL};
const char *const pinning_names[] = {"auto", "on", "off", NULL};

static void add(struct flags *flags, const char *word) {
  assert(flags->count < MAX_FLAGS);
  flags->words[flags->count++] = word;
}

/// Plain -mllvm fails on some versions, and on assembly files.
static void add_llvm_option(struct flags *flags, const char *option) {
  add(flags, "-Xclang");
  add(flags, "-mllvm");
  add(flags, "-Xclang");
  add(flags, option);
}

/// libtool and Meson pass -Wl through intact, but the driver splits it at
/// commas.
static void add_linker_option(struct flags *flags, const char *option) {
  if (!strchr(option, ',')) {
    add(flags, format("-Wl,%s", option));
    return;
  }
  add(flags, "-Xlinker");
  add(flags, option);
}

/// Only these linkers can add to their usual layout with a script.
static bool maps_in_place(const struct recipe *recipe) {
  return recipe->linker == LINKER_LLD || recipe->linker == LINKER_BFD;
}

struct flags compile_flags(const struct recipe *recipe) {
  struct flags flags = {0};
  if (recipe->profile)
    add(&flags, format("-fprofile-use=%s", recipe->profile));
  if (recipe->mode == MODE_NONE)
    return flags;

  if (recipe->mode == MODE_PGO) {
    add(&flags, "-fprofile-generate");
  } else {
    add(&flags, "-fprofile-instr-generate");
    add(&flags, "-fcoverage-mapping");
  }
  const char *plugin = format("%s/everprof.so", recipe->build->folder);
  add(&flags, format("-fpass-plugin=%s", plugin));

  // Clang reads its options before it loads pass plugins, but after these.
  if (recipe->pinning != PIN_AUTO || recipe->counters != COUNTERS_BIAS)
    add(&flags, format("-fplugin=%s", plugin));
  if (recipe->pinning != PIN_AUTO)
    add_llvm_option(&flags, format("-everprof-pin-loops=%s",
                                   pinning_names[recipe->pinning]));
  if (recipe->counters != COUNTERS_BIAS)
    add_llvm_option(&flags, format("-everprof-counters=%s",
                                   counters_names[recipe->counters]));
  if (recipe->counters == COUNTERS_THREAD) {
    add(&flags, "-fprofile-update=atomic");
    // Before LLVM 17, that flag does not reach PGO.
    add_llvm_option(&flags, "-instrprof-atomic-counter-update-all");
  }
  // PGO instrumentation takes counters out of loops by itself.
  if (recipe->mode == MODE_PGO && recipe->pinning == PIN_ON)
    add_llvm_option(&flags, "-do-counter-promotion=false");
  return flags;
}

struct flags nvcc_flags(const struct recipe *recipe) {
  struct flags host = compile_flags(recipe), flags = {0};
  // One option for all, since nvcc drops repeats. It splits the value at commas
  // and hands each piece to a shell.
  const char *list = "";
  for (size_t i = 0; i < host.count; ++i) {
    const char *word = escape(host.words[i], SHELL_SPECIALS);
    list = format("%s%s%s", list, i ? "," : "", escape(word, "\\,\""));
  }
  if (host.count)
    add(&flags, format("-Xcompiler=%s", list));
  return flags;
}

static void add_linker_choice(struct flags *flags,
                              const struct recipe *recipe) {
  add(flags, format("-fuse-ld=%s", linker_names[recipe->linker]));
  if (recipe->linker != LINKER_LLD)
    return;
  // The first lld on PATH may be too old for this LLVM's bitcode.
  const char *folder = find_llvm_tool(recipe->build, "ld.lld");
  if (!folder)
    fail("the lld of LLVM %u is not installed; install it (on Debian, lld-%u), "
         "or choose another linker with --linker or EVERPROF_LINKER",
         recipe->build->llvm, recipe->build->llvm);
  add(flags, format("-B%s", folder));
}

struct flags link_flags(const struct recipe *recipe) {
  const struct build *build = recipe->build;
  struct flags flags = {0};
  add_linker_choice(&flags, recipe);
  add_linker_option(&flags, "--build-id");
  if (recipe->mode == MODE_NONE)
    return flags;

  if (recipe->counters == COUNTERS_DIRECT && !maps_in_place(recipe))
    fail("direct counters need a layout that %s cannot make; link with lld or "
         "bfd, or use bias counters",
         linker_names[recipe->linker]);
  const char *runtime =
      format("%s/%s/libeverprof.a", build->folder, recipe->target);
  // With these, the archive may stand before the objects or after them.
  add_linker_option(&flags, format("--undefined=%s", build->register_symbol));
  add_linker_option(&flags, "--undefined=__llvm_profile_runtime");
  add_linker_option(&flags, runtime);
  if (maps_in_place(recipe))
    add_linker_option(&flags, format("--script=%s/pages.ld", build->folder));
  return flags;
}

struct flags rustc_flags(const struct recipe *recipe) {
  struct flags flags = {0};
  if (recipe->profile)
    add(&flags, format("-Cprofile-use=%s", recipe->profile));
  if (recipe->mode != MODE_NONE) {
    add(&flags, recipe->mode == MODE_PGO ? "-Cprofile-generate"
                                         : "-Cinstrument-coverage");
    add(&flags, "-Zno-profiler-runtime");
    // rustc has its own copy of LLVM, which the plugin cannot be loaded into.
    if (!maps_in_place(recipe))
      add(&flags, "-Cllvm-args=-runtime-counter-relocation");
    if (recipe->counters == COUNTERS_THREAD)
      add(&flags, "-Cllvm-args=-instrprof-atomic-counter-update-all");
  }
  struct flags link = link_flags(recipe);
  for (size_t i = 0; i < link.count; ++i)
    add(&flags, format("-Clink-arg=%s", link.words[i]));
  // rustc puts all this after libc, part of which is an archive.
  add(&flags, "-Clink-arg=-lc");
  return flags;
}
