// The one definition of everprof's compile and link flags. The CMake files get
// theirs from here too, by running `everprof flags`.

#ifndef EVERPROF_TOOLCHAIN_RECIPE_H
#define EVERPROF_TOOLCHAIN_RECIPE_H

#include "installation.h"
#include "target.h"

enum mode { MODE_COVERAGE, MODE_PGO, MODE_NONE };
enum counters { COUNTERS_THREAD, COUNTERS_HIT, COUNTERS_BIAS, COUNTERS_DIRECT };
enum lines { LINES_MEASURED, LINES_DERIVED };
enum linker { LINKER_LLD, LINKER_BFD, LINKER_GOLD, LINKER_MOLD };
enum pinning { PIN_AUTO, PIN_ON, PIN_OFF };

// The names of those that go into flags, in the same order.
#define COUNTERS_CHOICES "thread|hit|bias|direct"
#define LINKER_CHOICES "lld|bfd|gold|mold"
#define PINNING_CHOICES "auto|on|off"

struct recipe {
  const struct build *build;
  enum mode mode;
  enum counters counters;
  enum lines lines;
  enum linker linker;
  enum pinning pinning;
  struct target target;
  bool bolt_safe, mcdc;
  const struct build *rustc_build; ///< Whose plugin rustc is to load, or null.
  const char *folder;  ///< Where to record by default, or null. Absolute.
  const char *profile; ///< To optimise with, or null.
};

/// Whether the target is another than the machine that everprof was built for.
bool is_cross(const struct recipe *recipe);

/// Fails, with the remedy, if the choices cannot be had together.
void check_recipe(const struct recipe *recipe);

enum { MAX_FLAGS = 64 };

struct flags {
  const char *words[MAX_FLAGS];
  size_t count;
};

struct flags compile_flags(const struct recipe *recipe);
struct flags nvcc_flags(const struct recipe *recipe);
/// For the compiler driver; but in the MSVC ABI, for the linker itself.
struct flags link_flags(const struct recipe *recipe);
struct flags rustc_flags(const struct recipe *recipe);

#endif
