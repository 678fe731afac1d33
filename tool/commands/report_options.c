#include "report_options.h"

#include "config.h"
#include "saved/database.h"
#include "support/files.h"
#include "support/scratch.h"
#include "support/terminal.h"

#include <unistd.h>

static struct request chosen;
static const char *root, *ref, *config;
static bool has_no_config;
static struct report_options result;

static const char *value_of(const struct setting *setting) {
  if (!*setting->value)
    fail("%s has an empty value; give it one, or leave it out",
         setting->origin);
  return setting->value;
}

/// A path in a file is relative to that file.
static const char *path_from(const struct setting *setting, const char *path) {
  return *path == '/' ? path : g_strconcat(setting->folder, path, NULL);
}

static void set_word(const struct option *option,
                     const struct setting *setting) {
  *(const char **)option->target = value_of(setting);
}

static void set_path(const struct option *option,
                     const struct setting *setting) {
  const char *path = value_of(setting);
  *(const char **)option->target =
      strcmp(path, "-") != 0 ? path_from(setting, path) : path;
}

static void set_folder(const struct option *option,
                       const struct setting *setting) {
  set_path(option, setting);
  if (!is_folder(*(const char **)option->target))
    refuse(setting, "name a folder that exists");
}

static void set_test(const struct option *option,
                     const struct setting *setting) {
  for (const char *it = setting->value; *it; ++it)
    if (g_ascii_iscntrl(*it))
      refuse(setting, "give a name with no line break or control character");
  set_word(option, setting);
}

static void set_llvm(const struct option *option,
                     const struct setting *setting) {
  if (setting->value[strspn(setting->value, "0123456789")])
    refuse(setting, "give a major version, such as 19");
  set_word(option, setting);
}

/// Takes "N", or "PATH=N".
static void add_threshold(const struct option *option,
                          const struct setting *setting) {
  struct threshold it = {.is_from_config = setting->line};
  while (strcmp(option_of(it.gate), option->name) != 0)
    ++it.gate;
  const char *value = value_of(setting),
             *equals = it.gate == DROP_GATE ? NULL : strrchr(value, '=');
  const char *number = equals ? equals + 1 : value;
  char *end;
  it.limit = strtod(number, &end);
  const char *rest = end + strspn(end, " ");
  if (end == number || (*rest && strcmp(rest, "%") != 0) ||
      !(it.limit >= 0 && it.limit <= 100) || equals == value)
    refuse(
        setting,
        it.gate == DROP_GATE
            ? "give points from 0 to 100, such as 0.5"
            : "give a percentage from 0 to 100, such as 82.5 or src/core=90");
  if (equals)
    it.place = path_from(
        setting, g_strchomp(g_strndup(value, (size_t)(equals - value))));
  for (size_t i = 0; i < chosen.thresholds.count; ++i) {
    struct threshold *earlier = &chosen.thresholds.items[i];
    if (earlier->gate != it.gate || g_strcmp0(earlier->place, it.place))
      continue;
    if (it.is_from_config)
      fail("%s is on an earlier line too; keep one of them", setting->origin);
    *earlier = it;
    return;
  }
  EP_APPEND(chosen.thresholds, it);
}

static void add_sources(const struct option *option,
                        const struct setting *setting) {
  want_sources(option->target, path_from(setting, value_of(setting)),
               setting->origin);
}

static void add_regex(const struct option *option,
                      const struct setting *setting) {
  if (!add_pattern(option->target, value_of(setting), setting->origin))
    refuse(setting, "give an extended regular expression");
}

static void add_moved(const struct option *option,
                      const struct setting *setting) {
  g_auto(GStrv) pair = g_strsplit(value_of(setting), ",", 2);
  if (!pair[1])
    fail("%s needs two folders with a comma between them", setting->origin);
  add_equivalence(option->target, g_strchomp(pair[0]),
                  path_from(setting, g_strchug(pair[1])));
}

static void add_binaries(const struct option *option,
                         const struct setting *setting) {
  struct binary_place place = {path_from(setting, value_of(setting)),
                               setting->origin, setting->line != 0};
  if (!place.needs_profiles)
    check_exists(place.path, place.origin);
  EP_APPEND(*(binary_places *)option->target, place);
}

/// A runner that got no filter might run no test, and pass.
static void choose_all_after_failure(int status, void *filter) {
  if (status == EXIT_USAGE && *(enum filter *)filter != FILTER_NAMES)
    print_open_filter(*(enum filter *)filter);
}

static void set_filter(const struct option *option,
                       const struct setting *setting) {
  set_choice(option, setting);
  on_exit(choose_all_after_failure, option->target);
}

/// An option's traits include the commands that have it.
enum {
  REPORTS = RUN | REPORT,
  FILTERING = RUN | REPORT | WHICH | SHOW,
  ALL = FILTERING | WHERE,
  NOT_IN_CONFIG = 32,
  REPEATS = 64,
  IS_OUTPUT = 128,
};

#define OUTPUT(member) set_path, &chosen.member, .traits = REPORTS | IS_OUTPUT
#define THRESHOLD add_threshold, .traits = REPORTS | REPEATS
#define EXCLUSION(member)                                                      \
  add_regex, &chosen.paths.rules.member, .traits = REPORTS | SHOW | REPEATS

static const struct option known[] = {
    {"dir", "DIR", "add to the profiles there", set_path, &chosen.folder,
     .traits = RUN},
    {"test", "NAME", "record under this name, and report only if asked",
     set_test, &chosen.test, .traits = RUN | NOT_IN_CONFIG},
    {"test", "NAME", "the name for profiles that are of no test", set_test,
     &chosen.test, .traits = REPORT | NOT_IN_CONFIG},
    {"per-test", NULL,
     "name the tests of pytest, googletest, Catch2 and doctest", set_switch,
     &result.is_per_test, .traits = RUN},
    {"test", "NAME", "look at this test, however it has ended", set_test,
     &chosen.test, .traits = WHERE | NOT_IN_CONFIG},
    {"all", NULL, "also what an exception, longjmp or exit has left",
     set_switch, &result.lists_all, .traits = WHERE | NOT_IN_CONFIG},
    {"format", "text|json", "for people or for programs", set_choice,
     &result.format, .traits = WHERE | NOT_IN_CONFIG},
    {"format", FILTER_CHOICES, "as a filter for that test runner", set_filter,
     &result.filter, .traits = WHICH | NOT_IN_CONFIG},

    {"html", "DIR", "write a report for a browser", OUTPUT(html)},
    {"lcov", "FILE", "write an lcov trace file", OUTPUT(lcov)},
    {"relative-paths", NULL, "in that, give sources' paths from the root",
     set_switch, &chosen.has_relative_paths, .traits = REPORTS},
    {"cobertura", "FILE", "write Cobertura's XML; in parts, if the name has %n",
     OUTPUT(cobertura)},
    {"sonarqube", "FILE", "write SonarQube's generic XML", OUTPUT(sonarqube)},
    {"summary", "FILE", "write the totals and each source's as JSON",
     OUTPUT(summary)},
    {"json", "FILE", "write JSON in the shape of llvm-cov's export",
     OUTPUT(json)},
    {"markdown", "FILE", "write a job's summary, or a review's comment",
     OUTPUT(markdown)},
    {"save", "FILE", "save it all, to be merged without binaries",
     OUTPUT(save)},
    {"profdata", "FILE", "write the merged profile, as for PGO",
     OUTPUT(profdata)},
    {"files", NULL, "show a row for each source", set_switch,
     &chosen.detail.has_files, .traits = REPORTS},
    {"uncovered", NULL, "the same, with the lines that never ran", set_switch,
     &chosen.detail.has_missed_lines, .traits = REPORTS},
    {"diff", "REF", "look at what has changed since git's REF", set_word, &ref,
     .traits = REPORTS | WHICH},
    {"baseline", "FILE", "compare with a report from --save", set_path,
     &chosen.baseline, .traits = REPORTS},

    {"fail-under-lines", "[PATH=]N",
     "fail if less than N% of the lines are covered", THRESHOLD},
    {"fail-under-functions", "[PATH=]N", "of the functions", THRESHOLD},
    {"fail-under-branches", "[PATH=]N", "of the branches", THRESHOLD},
    {"fail-under-mcdc", "[PATH=]N", "of the MC/DC conditions", THRESHOLD},
    {"fail-under-diff", "[PATH=]N", "of the changed lines", THRESHOLD},
    {"fail-under-diff-branches", "[PATH=]N", "of the branches on those",
     THRESHOLD},
    {"fail-under-file-lines", "[PATH=]N", "of the lines of any one source",
     THRESHOLD},
    {"fail-on-drop", "POINTS",
     "fail if a total is further under the baseline's", THRESHOLD},

    {"sources", "PATH", "only the sources there; may be repeated", add_sources,
     &chosen.paths, .traits = FILTERING | REPEATS},
    {"ignore", "REGEX", "not the sources that match; may be repeated",
     add_regex, &chosen.paths.ignored, .traits = FILTERING | REPEATS},
    {"path-equivalence", "A,B",
     "sources built in A are now in B; may be repeated", add_moved,
     &chosen.paths, .traits = ALL | REPEATS},
    {"search-path", "DIR", "look there for moved binaries; may be repeated",
     add_binaries, &chosen.search_path, .traits = ALL | REPEATS},
    {"object", "BINARY|DIR", "add binaries that never ran; may be repeated",
     add_binaries, &chosen.objects, .traits = ALL | REPEATS},
    {"exclude-lines", "REGEX",
     "not the lines whose text matches; may be repeated", EXCLUSION(lines)},
    {"exclude-branches", "REGEX", "not the branches on such lines",
     EXCLUSION(branches)},
    {"exclude-functions", "REGEX", "not the functions whose name matches",
     EXCLUSION(functions)},
    {"no-markers", NULL, "count what LCOV_EXCL_ and GCOVR_EXCL_ exclude",
     set_switch, &chosen.paths.rules.ignores_markers, .traits = FILTERING},
    {"root", "DIR", "what paths start from; else the git checkout", set_folder,
     (void *)&root, .traits = ALL},
    {"llvm", "N", "use this LLVM's tools", set_llvm, &chosen.llvm,
     .traits = ALL},
    {"config", "FILE", "read options there, and not in " CONFIG_NAME, set_path,
     (void *)&config, .traits = ALL | NOT_IN_CONFIG},
    {"no-config", NULL, "read no such file", set_switch, &has_no_config,
     .traits = ALL | NOT_IN_CONFIG},
};

#define FOR_EACH_KNOWN(it)                                                     \
  for (const struct option *(it) = known; (it) < known + G_N_ELEMENTS(known);  \
       ++(it))

static const struct setting *find_setting(settings all, const char *name) {
  for (size_t i = 0; i < all.count; ++i)
    if (!strcmp(all.items[i].name, name))
      return &all.items[i];
  return NULL;
}

static const struct option *option_for(const struct setting *setting) {
  FOR_EACH_KNOWN (it)
    if (!strcmp(it->name, setting->name) && !(it->traits & NOT_IN_CONFIG))
      return it;
  fail("%s is not an option that this file can have; see 'everprof run --help'",
       setting->origin);
}

/// The command line outranks the file, option by option.
static void apply_config(const char *path, settings given,
                         enum command command) {
  settings all = read_config(path);
  EP_FOR_EACH (it, all) {
    const struct option *option = option_for(it);
    if (!(option->traits & REPEATS) && find_setting(all, it->name) != it)
      fail("%s is on line %u too; keep one of them", it->origin,
           find_setting(all, it->name)->line);
    // `report` and `which` look where `run` records.
    if (option->target == &chosen.folder
            ? !chosen.folder
            : option->traits & command && !find_setting(given, it->name))
      option->apply(option, it);
  }
}

/// What a path leads to, though the file may not be there yet.
static char *place_of_output(const char *path) {
  g_autofree char *whole = g_canonicalize_filename(path, absolute(""));
  g_autofree char *folder = realpath(folder_of(whole), NULL);
  char *real = realpath(path, NULL);
  return real     ? real
         : folder ? g_build_filename(folder, base_name(whole), NULL)
                  : g_strdup(whole);
}

/// The summary makes way for a file that goes to standard output.
static void check_outputs(void) {
  g_autoptr(GHashTable) owners =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FOR_EACH_KNOWN (it) {
    const char *path =
        it->traits & IS_OUTPUT ? *(const char **)it->target : NULL;
    if (!path || !strcmp(path, "/dev/null"))
      continue;
    if (is_standard_output(path) && says_on_stderr)
      fail("only one output can go to standard output; name a file for the "
           "others");
    says_on_stderr |= is_standard_output(path);
    char *place = place_of_output(path);
    const char *owner = g_hash_table_lookup(owners, place);
    if (owner)
      fail("--%s and --%s would both write '%s'; give each its own", owner,
           it->name, path);
    g_hash_table_insert(owners, place, (char *)it->name);
  }
}

/// Finds the mistakes that need no profile, before any test has run.
static void check_request(enum command command) {
  if (ref)
    chosen.base = find_base(chosen.paths.root, ref);
  for (size_t i = 0; i < chosen.thresholds.count; ++i) {
    struct threshold *it = &chosen.thresholds.items[i];
    if (!it->is_from_config && needs_patch(it->gate) && !ref)
      fail("--%s needs a patch; add --diff REF", option_of(it->gate));
    if (!it->is_from_config && it->gate == DROP_GATE && !chosen.baseline)
      fail("--fail-on-drop needs an earlier report; add --baseline FILE");
    it->place = it->place ? name_from_root(&chosen.paths, it->place) : NULL;
  }
  if (chosen.baseline && !is_saved_report(chosen.baseline))
    fail("the baseline '%s' is missing, or is no saved report; make one with "
         "--save",
         chosen.baseline);
  // The sources of a saved report need not be here.
  for (size_t i = 0; command == RUN && i < chosen.paths.places.count; ++i)
    check_exists(chosen.paths.places.items[i]->path,
                 chosen.paths.places.items[i]->origin);
  if (chosen.llvm)
    find_build(find_installation(), chosen.llvm);
  check_outputs();
}

/// Whether --save is all that the command line asks for, apart from thresholds.
static bool only_saves(void) {
  bool has_other_output = ref || chosen.baseline;
  FOR_EACH_KNOWN (it)
    has_other_output |= it->traits & IS_OUTPUT && it->target != &chosen.save &&
                        *(const char **)it->target;
  return chosen.save && !has_other_output;
}

struct report_options read_report_options(char **argv,
                                          const struct usage *usage,
                                          enum command command) {
  struct option options[G_N_ELEMENTS(known) + 1] = {0}, *next = options;
  FOR_EACH_KNOWN (it)
    if (it->traits & command)
      *next++ = *it;
  struct command_line given = parse_options(argv, usage, options);
  chosen.may_be_shard = only_saves();
  bool is_report_asked_for = asks_for_result(&chosen) || ref ||
                             chosen.detail.has_files ||
                             chosen.detail.has_missed_lines;

  const char *outer = getenv(RUN_VARIABLE);
  if (command == RUN && chosen.test && !chosen.folder && outer && *outer)
    chosen.folder = outer;
  if (!config)
    config = find_upwards(CONFIG_NAME);
  if (config && !has_no_config)
    apply_config(shortened(config), given.settings, command);
  set_root(&chosen.paths, root);
  chosen.wants_tests = chosen.html || chosen.save || command == WHICH;

  bool only_records = command == RUN && chosen.test && !is_report_asked_for;
  if (!only_records)
    check_request(command);
  result.request = chosen;
  result.arguments = given.arguments;
  result.is_report_asked_for = is_report_asked_for;
  result.ignores_on_command_line = find_setting(given.settings, "ignore");
  return result;
}
