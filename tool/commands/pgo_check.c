// everprof pgo-check: says how well a profile has fitted an optimised build.

#include "commands.h"

#include "binary/sections.h"
#include "formats/names.h"
#include "profile/indexed.h"
#include "support/json.h"
#include "support/terminal.h"

static const struct usage usage = {
    .arguments = "PROFILE BINARY...",
    .summary =
        "Takes a .profdata file, and the binaries or the folder that were\n"
        "built with it by --profile-use. Prints what share of their functions\n"
        "found counts in the profile, what share of the profile found a\n"
        "function, and the busiest functions that did not.",
    .examples = "  everprof pgo-check server.profdata build"};

/// A function that ran in training and whose counts were not used.
struct loss {
  struct bytes name;
  double counts;
  bool has_changed; ///< Or else the build has none of that name.
};

struct fit {
  /// The build's functions, and those that got counts; by the hashes of their
  /// names, without the lowest bit.
  struct table built, matched;
  size_t built_count, matched_count, changed_count;
  size_t ran_count; ///< Of the profile's functions.
  double counts, lost_counts;
  EP_LIST(struct loss) losses;
};

static bool has_sections(const char *path) {
  enum container container = container_at(path);
  return is_linked(container) || container == ELF_OBJECT ||
         container == COFF_OBJECT;
}

static void read_binary(struct fit *fit, const char *path) {
  struct bytes file = {0};
  struct object object = {0};
  const char *fault = map_file(path, &file);
  if (!fault)
    fault = read_sections(file, &object);
  if (fault)
    fail("cannot read '%s': %s", path, fault);
  for (size_t i = 0; i < object.sections.count; ++i) {
    const struct section *it = &object.sections.items[i];
    if (!it->bytes || !is_section(it, EP_PROFILE_USE_ELF, EP_PROFILE_USE_COFF))
      continue;
    for (uint64_t at = 0; at + 8 <= it->size; at += 8) {
      uint64_t word = ep_load64(it->bytes + at);
      fit->built_count += add_hash(&fit->built, word >> 1);
      fit->matched_count += word & 1 && add_hash(&fit->matched, word >> 1);
    }
  }
  free(object.sections.items);
  unmap_file(file);
}

static double sum_of_counts(const struct ep_profdata *profile,
                            struct ep_profdata_entry entry) {
  double sum = 0;
  for (struct ep_profdata_record it; ep_take_record(profile, &entry, &it);)
    for (size_t i = 0; i < it.counter_count; ++i)
      sum += (double)ep_count_in(&it, i);
  return sum;
}

static int busiest_first(const void *left, const void *right) {
  const struct loss *a = left, *b = right;
  return EP_COMPARE(b->counts, a->counts);
}

static void compare(struct fit *fit, const struct ep_profdata *profile) {
  struct ep_profdata_cursor cursor = {0};
  for (struct ep_profdata_entry it; ep_next_entry(profile, &cursor, &it);) {
    if (ep_is_for_branches(it.name, it.name_length))
      continue;
    bool is_lost = find_index(fit->matched, it.name_hash >> 1) == NOT_FOUND;
    struct loss loss = {{(const uint8_t *)it.name, it.name_length},
                        sum_of_counts(profile, it),
                        is_lost && find_index(fit->built, it.name_hash >> 1) !=
                                       NOT_FOUND};
    fit->changed_count += loss.has_changed;
    fit->ran_count += loss.counts > 0;
    fit->counts += loss.counts;
    if (is_lost && loss.counts > 0) {
      fit->lost_counts += loss.counts;
      EP_APPEND(fit->losses, loss);
    }
  }
  EP_SORT(fit->losses, busiest_first);
}

/// Rounded down, so that 100 means all.
static double percent(double part, double whole) {
  return whole > 0 ? (double)(uint64_t)(1000 * (part / whole)) / 10 : 100;
}

static void print_text(const struct fit *fit) {
  enum { MOST_SHOWN = 10 };
  size_t used = fit->ran_count - fit->losses.count;
  say("Build:   %zu of %zu functions (%.1f%%) found a profile; %zu changed, "
      "%zu new",
      fit->matched_count, fit->built_count,
      percent((double)fit->matched_count, (double)fit->built_count),
      fit->changed_count,
      fit->built_count - fit->matched_count - fit->changed_count);
  say("Profile: %zu of %zu functions that ran (%.1f%%) were used, with %.1f%% "
      "of the counts",
      used, fit->ran_count, percent((double)used, (double)fit->ran_count),
      percent(fit->counts - fit->lost_counts, fit->counts));
  if (fit->losses.count)
    say("The busiest that were not; train again to mend this:");
  strings names = {0};
  for (size_t i = 0; i < ep_min(fit->losses.count, MOST_SHOWN); ++i)
    EP_APPEND(names, text_of(fit->losses.items[i].name));
  make_readable(names, find_installation().builds);
  for (size_t i = 0; i < names.count; ++i) {
    const struct loss *it = &fit->losses.items[i];
    say("  %5.1f%%  %-7s  %s", 100 * it->counts / fit->counts,
        it->has_changed ? "changed" : "gone", names.items[i]);
  }
}

static void print_json(const struct fit *fit) {
  open_json(NULL, '{');
  put_json_count("built", fit->built_count);
  put_json_count("matched", fit->matched_count);
  put_json_count("changed", fit->changed_count);
  put_json_count("ran", fit->ran_count);
  put_json("percent_of_counts_used",
           json_real(percent(fit->counts - fit->lost_counts, fit->counts)));
  open_json("unused", '[');
  for (size_t i = 0; i < fit->losses.count; ++i) {
    open_json(NULL, '{');
    char *name = text_of(fit->losses.items[i].name);
    put_json_text("name", name);
    free(name);
    put_json_bool("changed", fit->losses.items[i].has_changed);
    close_json('}');
  }
  close_json(']');
  close_json('}');
}

int pgo_check_command(char **argv) {
  enum format format = FORMAT_TEXT;
  const struct option options[] = {FORMAT_OPTION(&format), {0}};
  strings arguments = parse_options(argv, &usage, options).arguments,
          binaries = {0};
  if (arguments.count < 2)
    fail("name a profile, and the binaries that were built with it; see "
         "'everprof pgo-check --help'");
  struct ep_profdata profile = open_indexed(*arguments.items);
  for (size_t i = 1; i < arguments.count; ++i)
    if (!find_files(arguments.items[i], has_sections, &binaries))
      return EXIT_USAGE;
  struct fit fit = {0};
  for (size_t i = 0; i < binaries.count; ++i)
    read_binary(&fit, binaries.items[i]);
  if (!fit.built_count)
    fail("no code there was optimised with a profile, or it has been stripped; "
         "build with -O1 or more and --profile-use, or EVERPROF_PROFILE_USE");
  compare(&fit, &profile);
  (format == FORMAT_JSON ? print_json : print_text)(&fit);
  free_table(&fit.built);
  free_table(&fit.matched);
  return 0;
}
