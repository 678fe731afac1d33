// everprof flags: prints a recipe's flags, quoted for a shell.

#include "commands.h"

#include "profile/indexed.h"
#include "support/files.h"
#include "toolchain/bazelrc.h"
#include "toolchain/recipe.h"
#include "toolchain/rustc.h"

#include "abi.h"
#include "mapping/note.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct usage usage = {
    .arguments = "(--compile | --link | --nvcc | --rustc | --bazelrc)",
    .summary =
        "Prints the flags that instrument a build. Give each call the same\n"
        "options. The first choice of each is the default.",
    .examples = "  make CC=clang-19 CFLAGS=\"$(everprof flags --compile --llvm "
                "19)\" \\\n"
                "       LDFLAGS=\"$(everprof flags --link --llvm 19)\""};

static void print_flags(struct flags flags) {
  const char *line = "";
  for (size_t i = 0; i < flags.count; ++i)
    line = g_strdup_printf("%s%s%s", line, i ? " " : "",
                           shell_word(flags.words[i]));
  puts(line);
}

static bool has_measured_functions(const struct ep_profdata *profile) {
  struct ep_profdata_cursor cursor = {0};
  struct ep_profdata_record record;
  for (struct ep_profdata_entry it; ep_next_entry(profile, &cursor, &it);)
    while (ep_take_record(profile, &it, &record))
      if (ep_is_measured_hash(record.hash))
        return true;
  return false;
}

/// Returns the absolute path, since builds run in other folders.
static const char *check_profile(const char *path) {
  struct ep_profdata profile = open_indexed(path);
  bool is_coverage = !(profile.version & EP_KIND_IR);
  if (is_coverage && profile.version & EP_KIND_BYTE_COVERAGE)
    fail(
        "'%s' says only which code has run, and clang needs to know how often; "
        "record it with --mode pgo",
        path);
  // Clang would take each such function for one whose source has changed.
  if (is_coverage && has_measured_functions(&profile))
    fail("'%s' is a coverage profile with measured lines, whose added counters "
         "clang cannot optimise with; record it with --lines derived, or with "
         "--mode pgo",
         path);
  const char *real = realpath(path, NULL);
  return real ? real : absolute(path);
}

/// Returns the absolute path, since the program may run anywhere.
static const char *check_folder(const char *path) {
  const char *whole = is_from_windows(path) ? path : absolute(path);
  if (!*path || strchr(whole, '%'))
    fail(
        "--dir cannot be '%s'; give a folder with no percent sign in its path, "
        "which a file pattern has no way to quote",
        *path ? whole : "");
  return whole;
}

int flags_command(char **argv) {
  struct recipe recipe = {0};
  const char *llvm = NULL, *profile = NULL, *triple = NULL;
  bool for_clang = false, for_link = false, for_nvcc = false, for_rustc = false,
       for_bazel = false;
  const struct option options[] = {
      {"compile", NULL, "for clang", set_switch, .target = &for_clang},
      {"link", NULL, "for the link", set_switch, .target = &for_link},
      {"nvcc", NULL, "for nvcc", set_switch, .target = &for_nvcc},
      {"rustc", NULL, "for rustc", set_switch, .target = &for_rustc},
      {"bazelrc", NULL, "for 'bazel coverage'", set_switch,
       .target = &for_bazel},
      {"llvm", "N", "clang's major version; else the newest", set_text,
       .target = (void *)&llvm},
      {"mode", "coverage|pgo|none", "what to instrument for", set_choice,
       .target = &recipe.mode},
      {"counters", COUNTERS_CHOICES, "exact counts, or only what has run",
       set_choice, .target = &recipe.counters},
      {"lines", "measured|derived", "derived are llvm-cov's own", set_choice,
       .target = &recipe.lines},
      {"mcdc", NULL, "measure MC/DC too", set_switch, .target = &recipe.mcdc},
      {"linker", LINKER_CHOICES, "the linker to use", set_choice,
       .target = &recipe.linker},
      {"pin-loops", PINNING_CHOICES, "keep the counts of a loop that is killed",
       set_choice, .target = &recipe.pinning},
      {"dir", "FOLDER", "where to record without LLVM_PROFILE_FILE", set_text,
       .target = (void *)&recipe.folder},
      {"profile-use", "FILE", "optimise with a .profdata file instead",
       set_text, .target = (void *)&profile},
      {"target", "TRIPLE", "build for AArch64, MinGW or the MSVC ABI", set_text,
       .target = (void *)&triple},
      {"bolt-safe", NULL, "prepare for BOLT", set_switch,
       .target = &recipe.bolt_safe},
      {0},
  };
  strings arguments = parse_options(argv, &usage, options).arguments;
  if (arguments.count)
    fail("unexpected '%s'; see 'everprof flags --help'", *arguments.items);
  if (recipe.folder)
    recipe.folder = check_folder(recipe.folder);
  if (for_clang + for_link + for_nvcc + for_rustc + for_bazel != 1)
    fail(
        "give exactly one of --compile, --link, --nvcc, --rustc and --bazelrc");

  if (for_rustc && recipe.folder)
    fail("rustc cannot build a folder into a program; leave out --dir, and set "
         "LLVM_PROFILE_FILE when it runs");

  struct installation installation = find_installation();
  recipe.build = llvm ? find_build(installation, llvm) : NULL;
  if (profile)
    recipe.mode = MODE_NONE;
  if (for_rustc && recipe.mode != MODE_NONE) {
    if (recipe.counters == COUNTERS_HIT)
      fail("rustc cannot make hit counters; use thread counters for "
           "Rust, and for any C or C++ in the same module");
    fit_to_rustc(&recipe, installation);
  }
  recipe.build = recipe.build ? recipe.build : installation.builds;
  recipe.profile = profile ? check_profile(profile) : NULL;
  recipe.target = parse_target(triple ? triple : recipe.build->target);
  check_recipe(&recipe);

  if (for_bazel)
    print_bazelrc(&recipe);
  else
    print_flags(for_clang   ? compile_flags(&recipe)
                : for_nvcc  ? nvcc_flags(&recipe)
                : for_rustc ? rustc_flags(&recipe)
                            : link_flags(&recipe));
  return 0;
}
