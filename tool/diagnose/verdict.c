#include "verdict.h"

#define COMPILE "compile it with the flags from 'everprof flags --compile'"
#define LINK "link it with the flags from 'everprof flags --link'"
#define REBUILD COMPILE ", and " LINK
#define RELOCATION "-mllvm -runtime-counter-relocation"
#define UNDEFINED                                                              \
  "under %c, stock's runtime says \"__llvm_profile_counter_bias is "           \
  "undefined\""

static struct verdict fine(const char *note) {
  return (struct verdict){SAFE, .note = note};
}

static struct verdict unsafe(const char *problem, const char *remedy) {
  return (struct verdict){UNSAFE, problem, remedy, NULL};
}

static struct verdict cannot_tell(const struct instrumentation *facts) {
#define UNKNOWN "cannot tell whether its code adds the bias"
#define OBJECTS "run everprof doctor on its object files"
  if (facts->has_symbols)
    return (struct verdict){SAFETY_UNKNOWN, UNKNOWN, OBJECTS, NULL};
  // In the MSVC ABI, an image never has symbols.
  if (facts->container == PE_LINKED)
    return (struct verdict){
        SAFETY_UNKNOWN, UNKNOWN ", because it has no symbols", OBJECTS, NULL};
  return (struct verdict){SAFETY_UNKNOWN, UNKNOWN ", because it is stripped",
                          OBJECTS ", or on a copy that is not stripped", NULL};
}

static struct verdict judge_object(const struct instrumentation *facts) {
  if (facts->bias != BIAS_NONE)
    return fine(NULL);
  return unsafe(
      "it is instrumented with neither the plugin nor " RELOCATION
      ", so its counts survive a kill "
      "only if it is linked with everprof's flags for lld or bfd, on Linux",
      COMPILE);
}

static struct verdict judge_ours(const struct instrumentation *facts) {
  if (facts->owns_pages)
    return fine(NULL);
  if (facts->bias == BIAS_UNKNOWN)
    return cannot_tell(facts);
  if (facts->bias != BIAS_NONE)
    return fine("any of its objects that adds no bias keeps its counts only at "
                "exit; doctor on the objects shows which");
  return unsafe("none of its code adds the bias, and its counters cannot be "
                "mapped in place, so they are written only at exit",
                facts->container == PE_LINKED ? COMPILE ", or add " RELOCATION
                                              : COMPILE
                    ", or link it with lld or bfd");
}

static struct verdict judge_stock(const struct instrumentation *facts) {
  struct verdict verdict;
  switch (facts->bias) {
  case BIAS_UNKNOWN:
    return cannot_tell(facts);
  case BIAS_NONE:
    verdict = unsafe("it was compiled without " RELOCATION
                     ", so it writes its profile only at exit; " UNDEFINED
                     ", or records zeros",
                     REBUILD "; or, with stock, add " RELOCATION
                             " to the flags of all its files");
    break;
  case BIAS_LOST:
    verdict = unsafe(
        "stock's runtime came before its objects on the link line, so the "
        "runtime's weak alias has "
        "displaced their bias; " UNDEFINED ", or records zeros",
        LINK "; or, with stock, put libclang_rt.profile after all the objects");
    break;
  case BIAS_NONE_OR_LOST:
    verdict = unsafe("it was compiled without " RELOCATION
                     ", or stock's runtime came before its objects on the link "
                     "line; " UNDEFINED,
                     REBUILD);
    break;
  default:
    return facts->has_value_sites
               ? unsafe(
                     "it profiles values, which stock's continuous mode leaves "
                     "out, so that llvm-profdata cannot read the file",
                     LINK)
               : fine("with stock's runtime, that holds only if "
                      "LLVM_PROFILE_FILE has both %c and %m, and only for "
                      "objects that add the bias");
  }
  if (facts->exports_default_bias)
    verdict.note =
        "it exports __llvm_profile_counter_bias_default, so of several such "
        "libraries only one may complain, while the others record zeros";
  return verdict;
}

struct verdict judge(const struct instrumentation *facts) {
  if (!is_linked(facts->container))
    return judge_object(facts);
  if (facts->runtime == NO_RUNTIME)
    return unsafe("it has counters but no profile runtime, as when gcc or ld "
                  "links it, so it silently writes no profile",
                  LINK);
  struct verdict verdict =
      facts->runtime == OUR_RUNTIME ? judge_ours(facts) : judge_stock(facts);
  if (verdict.safety != UNSAFE && facts->has_lost_mapping) {
    verdict.problem = "it is stripped, and has no coverage mapping, so reports "
                      "leave it out; llvm-strip removes the mapping";
    verdict.remedy = KEEP_MAPPING;
  }
  if (!verdict.problem && facts->has_coverage_map &&
      !facts->has_coverage_records) {
    verdict.problem = "the linker has dropped its coverage records, so reports "
                      "of it are empty";
    verdict.remedy = "link it without --gc-sections, or " COMPILE;
  }
  return verdict;
}
