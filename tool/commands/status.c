// everprof status: what a set of profiles holds, and who is writing to them.

#include "commands.h"

#include "profile/contents.h"
#include "profile/finding.h"
#include "profile/lanes.h"
#include "profile/modules.h"
#include "profile/test_folder.h"
#include "support/json.h"
#include "support/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct usage usage = {
    .arguments = "[DIR|FILE...]",
    .summary =
        "Shows each module in the profiles: its lanes, the processes on this\n"
        "machine that are writing to them, how many of its functions have "
        "run,\n"
        "and its size on disk. It needs no binary. The default is the folder\n"
        "that 'everprof run' uses.",
    .examples = "  everprof status --watch profiles"};

struct tally {
  uint64_t lanes, bytes, functions_hit;
  struct table hits;
  EP_LIST(uint32_t) writers;
  bool is_crowded; ///< Its last writers had threads without a lane.
};

struct survey {
  struct modules modules;
  EP_LIST(struct tally) tallies; ///< One for each module.
  strings problems;
  uint64_t files, bytes;
};

static struct tally *tally_for(struct survey *survey,
                               const struct module *module) {
  while (module->index >= survey->tallies.count)
    EP_APPEND(survey->tallies, (struct tally){0});
  return &survey->tallies.items[module->index];
}

static void count_hit(struct tally *tally, uint64_t name_hash,
                      uint64_t function_hash) {
  tally->functions_hit +=
      add_hash(&tally->hits, ep_hash(name_hash, function_hash));
}

static void count_hits(struct tally *tally, struct reader *reader,
                       const struct ep_profile *profile) {
  // A coverage byte is cleared when its code runs.
  uint8_t blank = profile->header.version & EP_KIND_BYTE_COVERAGE ? 0xff : 0;
  for (uint64_t i = 0; i < profile->header.num_records; ++i) {
    struct ep_range range;
    const uint8_t *record = peek_record(reader, profile, i);
    if (!ep_record_counters(format_of(profile), &profile->header, record, i,
                            &range))
      continue;
    uint64_t name_hash = ep_load64(record + EP_RECORD_NAME),
             function_hash = ep_load64(record + EP_RECORD_HASH);
    uint64_t start = profile->offset + profile->layout.counters + range.offset,
             end = start + range.size;
    if (skip_bytes(reader, start, end, blank) < end)
      count_hit(tally, name_hash, function_hash);
  }
}

static void add_lane(struct tally *tally, struct lane lane) {
  ++tally->lanes;
  tally->is_crowded |= lane.is_crowded;
  for (size_t i = 0; i < tally->writers.count; ++i)
    if (tally->writers.items[i] == lane.pid)
      return;
  if (lane.is_live)
    EP_APPEND(tally->writers, lane.pid);
}

static void add_profile(struct survey *survey, struct reader *reader,
                        const struct ep_profile *profile, const char *path) {
  const struct module *module =
      module_of(&survey->modules, reader, profile, path);
  struct tally *tally = tally_for(survey, module);
  tally->bytes += size_in_use(reader, profile);
  count_hits(tally, reader, profile);
  for (uint64_t i = 0; i < count_lanes(reader, profile); ++i)
    add_lane(tally, read_lane(reader, profile, i));
}

static int add_folded(struct survey *survey, const char *path) {
  struct bytes copy;
  folded_modules parts = {0};
  const char *fault = read_folded(path, &copy, &survey->modules, &parts);
  if (fault)
    EP_APPEND(survey->problems,
              g_strdup_printf("cannot read '%s': %s", path, fault));
  survey->files += copy.start != NULL;
  survey->bytes += copy.size;
  for (size_t i = 0; i < parts.count; ++i) {
    struct tally *tally = tally_for(survey, parts.items[i].module);
    tally->bytes += parts.items[i].functions.size;
    struct counts counts = {0};
    add_folded_counts(&counts, parts.items[i], 0);
    for (size_t j = 0; j < counts.functions.count; ++j)
      count_hit(tally, counts.functions.items[j].name_hash,
                counts.functions.items[j].function_hash);
    free_counts(&counts);
  }
  free(parts.items);
  free_mapped_or_copied(copy);
  return !fault ? 0 : copy.start ? EXIT_FINDINGS : EXIT_USAGE;
}

static int add_file(struct survey *survey, const char *path) {
  if (is_folded_name(path))
    return add_folded(survey, path);
  if (is_log_name(path))
    return 0;
  static struct reader reader;
  bool damaged = false;
  if (!open_reader(&reader, path)) {
    ++survey->files;
    survey->bytes += (uint64_t)reader.status.st_blocks * 512;
    struct chunks chunks = {.reader = &reader, .quick = true};
    for (struct chunk chunk; next_chunk(&chunks, &chunk);
         damaged |= *chunk.fault != 0)
      if (*chunk.fault && !damaged)
        EP_APPEND(survey->problems,
                  g_strdup_printf("%s: %s", path, describe_fault(&chunk)));
      else if (!*chunk.fault && !is_placeholder(&chunk))
        add_profile(survey, &reader, &chunk.profile, path);
    close_reader(&reader);
  }
  if (reader.error)
    EP_APPEND(survey->problems,
              g_strdup_printf("cannot read '%s': %s", path, reader.error));
  return reader.error ? EXIT_USAGE : damaged ? EXIT_FINDINGS : 0;
}

static const char *in_units(char text[static 16], uint64_t bytes) {
  const char *unit = "KMGT";
  double size = (double)bytes / 1024;
  for (; size >= 1024 && unit[1]; ++unit)
    size /= 1024;
  snprintf(text, 16, "%.1f %ciB", size, *unit);
  return text;
}

static void show_table(const struct survey *survey) {
  char size[16];
  say("%7s %7s %21s %11s  %s", "Writers", "Lanes", "Functions hit", "Size",
      "Module");
  for (size_t i = 0; i < survey->tallies.count; ++i) {
    const struct module *module = survey->modules.list.items[i];
    const struct tally *tally = &survey->tallies.items[i];
    char hit[48] = "unknown";
    if (!module->is_correlated)
      snprintf(hit, sizeof hit, "%" PRIu64 "/%" PRIu64, tally->functions_hit,
               module->functions);
    say("%7zu %7" PRIu64 " %21s %11s  %s", tally->writers.count, tally->lanes,
        hit, in_units(size, tally->bytes), module_name(module));
  }
  say("%zu module%s in %" PRIu64 " file%s, %s on disk", survey->tallies.count,
      plural(survey->tallies.count), survey->files, plural(survey->files),
      in_units(size, survey->bytes));
  for (size_t i = 0; i < survey->tallies.count; ++i)
    if (survey->tallies.items[i].is_crowded)
      say("%s: some threads had no lane of their own, so their counts are "
          "exact but slow; LLVM_PROFILE_VERBOSE=1 names the limit to raise",
          module_name(survey->modules.list.items[i]));
}

static void show_json(const struct survey *survey) {
  open_json(NULL, '{');
  put_json_count("files", survey->files);
  put_json_count("bytes_on_disk", survey->bytes);
  open_json("modules", '[');
  for (size_t i = 0; i < survey->tallies.count; ++i) {
    const struct module *module = survey->modules.list.items[i];
    const struct tally *tally = &survey->tallies.items[i];
    open_json(NULL, '{');
    put_json_text("path", module->paths.count ? module->paths.items[0] : NULL);
    put_json_text("kind", kind_name(module->version));
    put_json_count("raw_version", ep_raw_version(module->version));
    put_json_count("lanes", tally->lanes);
    put_json_count("bytes", tally->bytes);
    put_json_count("functions", module->functions);
    put_json_count("functions_hit", tally->functions_hit);
    put_json_bool("out_of_lanes", tally->is_crowded);
    open_json("live_writers", '[');
    for (size_t j = 0; j < tally->writers.count; ++j)
      put_json_count(NULL, tally->writers.items[j]);
    close_json(']');
    close_json('}');
  }
  close_json(']');
  put_json_texts("problems", survey->problems);
  close_json('}');
}

static int show_status(strings places, bool json, bool watching) {
  struct survey survey = {0};
  strings paths = {0};
  // A watched program may be yet to make its folder.
  bool early = watching && places.count == 1 && access(*places.items, F_OK);
  int status = early || find_profiles(places, &paths) ? 0 : EXIT_USAGE;
  for (size_t i = 0; i < paths.count; ++i)
    status = worse(status, add_file(&survey, paths.items[i]));
  if (watching && !json)
    fputs(isatty(STDOUT_FILENO) ? "\033[H\033[J" : "\n", stdout);
  if (json)
    show_json(&survey);
  else if (survey.files || !status)
    show_table(&survey);
  for (size_t i = 0; i < survey.problems.count; ++i)
    warn("%s", survey.problems.items[i]);
  return finish_output(status);
}

int status_command(char **argv) {
  enum format format = FORMAT_TEXT;
  bool watching = false;
  const struct option options[] = {FORMAT_OPTION(&format),
                                   {"watch", NULL,
                                    "do so every second, until interrupted",
                                    set_switch, .target = &watching},
                                   {0}};
  strings places = parse_options(argv, &usage, options).arguments;
  if (!places.count)
    places = (strings){default_place(), .count = 1};
  bool json = format == FORMAT_JSON;
  if (!watching)
    return show_status(places, json, false);

  // Each round is a process of its own, so that a long watch gathers no memory.
  for (int status = 0; !status; sleep(1)) {
    pid_t child = fork();
    if (!child) {
      show_status(places, json, true);
      exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
      fail("cannot start a process: %s", strerror(errno));
  }
  return EXIT_USAGE;
}
