#include "recipe.h"

#include "support/basics.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

static const char *name_of(const char *choices, unsigned index) {
  return g_strsplit(choices, "|", -1)[index];
}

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

/// Adds an option that clang-cl lacks, in a form that both drivers take.
static void add_clang_option(struct flags *flags, const struct recipe *recipe,
                             const char *option) {
  if (recipe->target.abi != ABI_MSVC) {
    add(flags, option);
  } else if (recipe->build->llvm >= 16) {
    // sccache gives up on an option that it does not know after a bare -Xclang.
    add(flags, g_strdup_printf("-Xclang=%s", option));
  } else {
    add(flags, "-Xclang");
    add(flags, option);
  }
}

/// libtool and Meson pass -Wl through intact, but the driver splits it at
/// commas.
static void add_linker_option(struct flags *flags, const char *option) {
  if (!strchr(option, ',')) {
    add(flags, g_strdup_printf("-Wl,%s", option));
    return;
  }
  add(flags, "-Xlinker");
  add(flags, option);
}

/// Only these linkers can add to their usual layout with a script.
static bool maps_in_place(const struct recipe *recipe) {
  return recipe->target.abi == ABI_LINUX &&
         (recipe->linker == LINKER_LLD || recipe->linker == LINKER_BFD);
}

static const char *runtime_of(const struct recipe *recipe) {
  return g_strdup_printf("%s/%s/libeverprof.a", recipe->build->folder,
                         recipe->target.name);
}

bool is_cross(const struct recipe *recipe) {
  return strcmp(recipe->target.name, recipe->build->target) != 0;
}

/// BOLT's stubs for far jumps overwrite x16, live or not. -ffixed-x16 does not
/// keep values out of it, and reserving x17 too would break branch protection.
#define RESERVE_X16 "-reserve-regs-for-regalloc=X16"

static bool reserves_x16(const struct recipe *recipe) {
  return recipe->bolt_safe && recipe->target.is_aarch64;
}

void check_recipe(const struct recipe *recipe) {
  bool windows = recipe->target.abi != ABI_LINUX;
  if (recipe->mode != MODE_NONE && access(runtime_of(recipe), R_OK))
    fail("no runtime is installed for the target '%s'; install its C library, "
         "add it to "
         "EVERPROF_TARGETS if need be, and build everprof again",
         recipe->target.name);
  if (windows && recipe->linker != LINKER_LLD)
    fail("%s cannot link instrumented code for Windows; use lld",
         name_of(LINKER_CHOICES, recipe->linker));
  if (recipe->mode != MODE_NONE && recipe->counters == COUNTERS_DIRECT &&
      !maps_in_place(recipe))
    fail("direct counters need a layout that %s cannot make; %suse thread "
         "counters",
         windows ? "Windows" : name_of(LINKER_CHOICES, recipe->linker),
         windows ? "" : "link with lld or bfd, or ");
  if (recipe->counters == COUNTERS_HIT && recipe->mode == MODE_PGO)
    fail("PGO needs counts, which hit counters do not keep; use thread "
         "counters");
  if (recipe->counters == COUNTERS_HIT && recipe->mode == MODE_COVERAGE &&
      recipe->lines == LINES_DERIVED)
    fail("no line can be derived from hit counters; use measured lines, or "
         "thread counters");
  if (recipe->mcdc && recipe->mode == MODE_COVERAGE && recipe->build->llvm < 18)
    fail("clang %u cannot measure MC/DC; use LLVM 18 or later, or leave out "
         "--mcdc",
         recipe->build->llvm);
  if (windows && recipe->bolt_safe)
    fail("BOLT cannot optimise Windows programs; leave out --bolt-safe");
  if (reserves_x16(recipe) && recipe->linker != LINKER_LLD)
    fail("only lld can always be told to keep x16 free under LTO, which "
         "--bolt-safe needs on AArch64; use lld");
  if (reserves_x16(recipe) && recipe->build->llvm < 16)
    fail("LLVM %u cannot keep x16 free, which --bolt-safe needs on AArch64; "
         "use LLVM 16 or later",
         recipe->build->llvm);
}

/// To measure lines, the plugin must know the line and column of each
/// instruction. Clang has no flag for just that, but it tracks them, without
/// emitting debug information, once any option about remarks is given.
static void add_location_tracking(struct flags *flags,
                                  const struct recipe *recipe) {
  if (recipe->build->llvm >= 16) {
    // This asks for no remarks, and names the only format that ELF and COFF
    // support. It must be joined to -Xclang: clang-tidy and clangd drop every
    // word that starts with -o.
    add(flags, "-Xclang=-opt-record-format");
    add(flags, "-Xclang=yaml");
  } else {
    // No pass has this name. libtool takes -R for a run path, and clang-cl has
    // no -Wp.
    add(flags, recipe->target.abi == ABI_MSVC
                   ? "-Rpass-missed=everprof-none"
                   : "-Wp,-Rpass-missed=everprof-none");
  }
  if (recipe->target.abi == ABI_MSVC)
    add(flags, "-gcolumn-info");
}

/// Clang reads its options before it loads pass plugins, but after -fplugin.
static void add_plugin(struct flags *flags, const struct recipe *recipe,
                       bool has_options) {
  const char *plugin = find_plugin(recipe->build);
  add_clang_option(flags, recipe, g_strdup_printf("-fpass-plugin=%s", plugin));
  if (!has_options)
    return;
  bool msvc = recipe->target.abi == ABI_MSVC;
  if (msvc)
    add_clang_option(flags, recipe, "-load");
  add_clang_option(flags, recipe,
                   g_strdup_printf(msvc ? "%s" : "-fplugin=%s", plugin));
}

/// A program with which configure or Meson tries the compiler never matches the
/// profile. If clang warned of that, checks would fail that ought to pass.
static void add_profile_use(struct flags *flags, const struct recipe *recipe) {
  add(flags, g_strdup_printf("-fprofile-use=%s", recipe->profile));
  add_plugin(flags, recipe, true);
  add_llvm_option(flags,
                  g_strdup_printf("-everprof-profile=%s", recipe->profile));
  add(flags, "-Wno-backend-plugin");
  add(flags, "-Wno-profile-instr-out-of-date");
  add(flags, "-Wno-profile-instr-unprofiled");
}

struct flags compile_flags(const struct recipe *recipe) {
  struct flags flags = {0};
  if (is_cross(recipe))
    add(&flags, g_strdup_printf("--target=%s", recipe->target.triple));
  if (reserves_x16(recipe))
    add_llvm_option(&flags, RESERVE_X16);
  if (recipe->profile)
    add_profile_use(&flags, recipe);
  if (recipe->mode == MODE_NONE)
    return flags;

  if (recipe->mode == MODE_PGO) {
    add(&flags, recipe->folder
                    ? g_strdup_printf("-fprofile-generate=%s", recipe->folder)
                    : "-fprofile-generate");
  } else {
    add(&flags, recipe->folder
                    ? g_strdup_printf("-fprofile-instr-generate=%s/%%m.profraw",
                                      recipe->folder)
                    : "-fprofile-instr-generate");
    add(&flags, "-fcoverage-mapping");
    if (recipe->mcdc)
      add(&flags, "-fcoverage-mcdc");
  }
  bool is_coverage = recipe->mode == MODE_COVERAGE;
  bool derives_lines = is_coverage && recipe->lines == LINES_DERIVED;
  if (is_coverage && !derives_lines)
    add_location_tracking(&flags, recipe);
  // A folder that has no headers but ours, unlike the prefix's own.
  if (is_coverage && recipe->target.abi == ABI_LINUX)
    add(&flags, g_strdup_printf("-idirafter%s/lib/everprof/include",
                                recipe->build->prefix));
  add_plugin(&flags, recipe,
             derives_lines || recipe->bolt_safe ||
                 recipe->pinning != PIN_AUTO ||
                 recipe->counters != COUNTERS_THREAD);
  if (derives_lines)
    add_llvm_option(&flags, "-everprof-lines=derived");
  if (recipe->pinning != PIN_AUTO)
    add_llvm_option(&flags,
                    g_strdup_printf("-everprof-pin-loops=%s",
                                    name_of(PINNING_CHOICES, recipe->pinning)));
  bool has_hits = recipe->counters == COUNTERS_HIT;
  if (recipe->counters != COUNTERS_THREAD)
    add_llvm_option(
        &flags,
        g_strdup_printf("-everprof-counters=%s%s",
                        name_of(COUNTERS_CHOICES, recipe->counters),
                        has_hits && maps_in_place(recipe) ? "-direct" : ""));
  if (recipe->bolt_safe)
    add_llvm_option(&flags, "-everprof-bolt-safe");
  // PGO instrumentation takes counters out of loops by itself.
  if (recipe->mode == MODE_PGO && recipe->pinning == PIN_ON)
    add_llvm_option(&flags, "-do-counter-promotion=false");
  return flags;
}

struct flags nvcc_flags(const struct recipe *recipe) {
  struct flags host = compile_flags(recipe), flags = {0};
  // One option for all, since nvcc drops repeats. It splits the value at commas
  // and hands each chunk to a shell.
  const char *list = "";
  for (size_t i = 0; i < host.count; ++i) {
    const char *word = escape(host.words[i], SHELL_SPECIALS);
    list = g_strdup_printf("%s%s%s", list, i ? "," : "", escape(word, "\\,\""));
  }
  if (host.count)
    add(&flags, g_strdup_printf("-Xcompiler=%s", list));
  return flags;
}

static void add_linker_choice(struct flags *flags,
                              const struct recipe *recipe) {
  add(flags,
      g_strdup_printf("-fuse-ld=%s", name_of(LINKER_CHOICES, recipe->linker)));
  if (recipe->linker != LINKER_LLD)
    return;
  // The first lld on PATH may be too old for this LLVM's bitcode.
  const char *folder = find_llvm_tool(recipe->build, "ld.lld");
  if (!folder)
    fail("the lld of LLVM %u is not installed; install it (on Debian, lld-%u), "
         "or choose another linker with --linker or EVERPROF_LINKER",
         recipe->build->llvm, recipe->build->llvm);
  add(flags, g_strdup_printf("-B%s", folder));
}

static struct flags msvc_link_flags(const struct recipe *recipe) {
  struct flags flags = {0};
  if (recipe->mode == MODE_NONE)
    return flags;
  add(&flags, g_strdup_printf("-include:%s", recipe->build->register_symbol));
  add(&flags, runtime_of(recipe));
  // Each object asks for stock's runtime, by one of these names.
  add(&flags, "-nodefaultlib:clang_rt.profile.lib");
  add(&flags, "-nodefaultlib:clang_rt.profile-x86_64.lib");
  // link.exe would leave room to grow between the records.
  add(&flags, "-incremental:no");
  return flags;
}

/// The link flags that do not depend on what drives the linker.
static void add_link_flags(struct flags *flags, const struct recipe *recipe) {
  const struct build *build = recipe->build;
  add_linker_choice(flags, recipe);
  add_linker_option(flags, "--build-id");
  if (recipe->bolt_safe)
    add_linker_option(flags, "--emit-relocs");
  if (reserves_x16(recipe)) {
    // Under LTO, it is the linker that allocates registers.
    add_linker_option(flags, "-plugin-opt=" RESERVE_X16);
    // BOLT misses some references that lld has relaxed, and old code then runs.
    add_linker_option(flags, "--no-relax");
  }
  if (recipe->mode == MODE_NONE)
    return;

  // With these, the archive may stand before the objects or after them.
  add_linker_option(flags,
                    g_strdup_printf("--undefined=%s", build->register_symbol));
  add_linker_option(flags, "--undefined=__llvm_profile_runtime");
  add_linker_option(flags, runtime_of(recipe));
  if (maps_in_place(recipe))
    add_linker_option(flags,
                      g_strdup_printf("--script=%s/pages.ld", build->folder));
}

struct flags link_flags(const struct recipe *recipe) {
  if (recipe->target.abi == ABI_MSVC)
    return msvc_link_flags(recipe);
  struct flags flags = {0};
  if (is_cross(recipe))
    add(&flags, g_strdup_printf("--target=%s", recipe->target.triple));
  // Stock's runtime is seldom installed for another target.
  if (is_cross(recipe) && recipe->mode != MODE_NONE)
    add(&flags, "-noprofilelib");
  add_link_flags(&flags, recipe);
  return flags;
}

static void add_rustc_plugin(struct flags *flags, const struct build *build) {
  add(flags, g_strdup_printf("-Zllvm-plugins=%s", find_plugin(build)));
  // rustc tracks lines and columns only for debug information.
  add(flags, "-Cdebuginfo=1");
  // Or else a function's counters would be in its callers too.
  add(flags, "-Zinline-mir=no");
  // This has the code of a macro come from its use, as in C. It is from
  // Rust 1.79.
  if (build->llvm >= 19)
    add(flags, "-Ccollapse-macro-debuginfo=yes");
}

struct flags rustc_flags(const struct recipe *recipe) {
  if (recipe->target.abi != ABI_LINUX)
    fail("--rustc is for Linux targets only; leave out --target");
  struct flags flags = {0}, link = {0};
  if (reserves_x16(recipe))
    add(&flags, "-Cllvm-args=" RESERVE_X16);
  if (recipe->profile)
    add(&flags, g_strdup_printf("-Cprofile-use=%s", recipe->profile));
  if (recipe->mode != MODE_NONE) {
    add(&flags, recipe->mode == MODE_PGO ? "-Cprofile-generate"
                                         : "-Cinstrument-coverage");
    add(&flags, "-Zno-profiler-runtime");
    if (recipe->rustc_build)
      add_rustc_plugin(&flags, recipe->rustc_build);
    else if (!maps_in_place(recipe))
      add(&flags, "-Cllvm-args=-runtime-counter-relocation");
    if (!recipe->rustc_build && recipe->counters == COUNTERS_THREAD)
      add(&flags, "-Cllvm-args=-instrprof-atomic-counter-update-all");
  }
  add_link_flags(&link, recipe);
  for (size_t i = 0; i < link.count; ++i)
    add(&flags, g_strdup_printf("-Clink-arg=%s", link.words[i]));
  // rustc puts all this after libc, part of which is an archive.
  add(&flags, "-Clink-arg=-lc");
  return flags;
}
