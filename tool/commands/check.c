// everprof check: says what is wrong with raw profiles.

#include "commands.h"

#include "profile/contents.h"
#include "profile/finding.h"
#include "profile/test_folder.h"
#include "support/json.h"
#include "support/terminal.h"

#include <inttypes.h>

static const struct usage usage = {
    .arguments = "FILE|DIR...",
    .summary =
        "Says whether llvm-profdata can read each raw profile, and if not,\n"
        "exactly what is wrong. It takes everprof's and stock's, and looks "
        "for\n"
        "*.profraw in a folder. The status is 0 if all are whole, 1 if one is\n"
        "not, and 2 if one cannot be read.",
    .examples = "  everprof check profiles/*.profraw"};

struct check {
  const char *path;
  bool json;
  uint64_t version, whole, faults; ///< The version is the first profile's.
  bool has_placeholder;
};

/// LLVM reads every profile in a file as one like the first.
static void check_fit(const struct check *check, struct chunk *chunk) {
  const struct ep_profile *profile = &chunk->profile;
  uint64_t version = profile->header.version;
  if (version != check->version)
    reject(
        chunk, "header",
        "is whole, but %s of raw version %u in a file of %s of raw version %u",
        kind_name(version), ep_raw_version(version), kind_name(check->version),
        ep_raw_version(check->version));
  else if (profile->offset % 8 && !check->faults)
    reject(chunk, "header", "is whole, but does not start at a multiple of 8");
}

static void show_fault(const struct check *check, const struct chunk *chunk) {
  const struct ep_profile *profile = &chunk->profile;
  if (!check->json) {
    say("%s: %s", check->path, describe_fault(chunk));
    return;
  }
  open_json(NULL, '{');
  put_json_count("offset", profile->offset);
  put_json_count("length", profile->length);
  put_json_text("section", chunk->section);
  if (chunk->end) {
    put_json_count("cut_at", chunk->cut_at);
    put_json_count("expected_end", chunk->end);
  }
  put_json_text("message", describe_fault(chunk));
  close_json('}');
}

static void show_summary(const struct check *check) {
  const char *path = check->path;
  if (check->faults > MAX_FAULTS_SHOWN)
    say("%s: and %" PRIu64 " more faults", path,
        check->faults - MAX_FAULTS_SHOWN);
  if (!check->faults)
    say("%s: ok: %" PRIu64 " profile%s, %s, raw version %u%s", path,
        check->whole, plural(check->whole), kind_name(check->version),
        ep_raw_version(check->version),
        check->has_placeholder
            ? "; a lane that was being added is covered, which does no harm"
            : "");
  else if (check->whole)
    say("%s: %" PRIu64 " whole profile%s can be saved with 'everprof repair'",
        path, check->whole, plural(check->whole));
  else
    say("%s: no whole profile is in it; remove it from what you merge", path);
}

static void check_pieces(struct check *check, struct reader *reader) {
  struct chunks chunks = {.reader = reader};
  for (struct chunk chunk; next_chunk(&chunks, &chunk);) {
    if (!*chunk.fault) {
      check->version =
          check->version ? check->version : chunk.profile.header.version;
      check->has_placeholder |= is_placeholder(&chunk);
      check->whole += !is_placeholder(&chunk);
      check_fit(check, &chunk);
    }
    if (*chunk.fault && ++check->faults <= MAX_FAULTS_SHOWN)
      show_fault(check, &chunk);
  }
}

/// For a file that is everprof's alone.
static int show_own_file(const char *path, bool json, const char *kind,
                         const char *fault, size_t size, size_t modules) {
  if (json) {
    open_json(NULL, '{');
    put_json_text("path", path);
    open_json("faults", '[');
    close_json(']');
    put_json_bool("ok", !fault);
    put_json_text("error", fault);
    put_json_count("size", size);
    put_json_count("whole_profiles", modules);
    put_json_optional("raw_version", 0);
    put_json_text("kind", kind);
    close_json('}');
  } else if (fault) {
    say("%s: %s", path, fault);
  } else {
    say("%s: ok: a %s, of %zu module%s", path, kind, modules, plural(modules));
  }
  return fault ? EXIT_FINDINGS : 0;
}

static int check_folded(const char *path, bool json) {
  struct bytes file;
  folded_modules parts = {0};
  const char *fault = read_folded(path, &file, &(struct modules){0}, &parts);
  free(parts.items);
  free_mapped_or_copied(file);
  return show_own_file(path, json, "folded test", fault, file.size,
                       parts.count);
}

static int check_log(const char *path, bool json) {
  struct test_log log;
  const char *fault = read_test_log(path, &(struct modules){0}, &log);
  free_test_log(&log);
  return show_own_file(path, json, "log of tests", fault, log.file.size,
                       log.modules.count);
}

static int check_file(const char *path, bool json) {
  if (is_folded_name(path))
    return check_folded(path, json);
  if (is_log_name(path))
    return check_log(path, json);
  static struct reader reader;
  struct check check = {.path = path, .json = json};
  if (json) {
    open_json(NULL, '{');
    put_json_text("path", path);
    open_json("faults", '[');
  }
  if (!open_reader(&reader, path)) {
    check_pieces(&check, &reader);
    close_reader(&reader);
  }
  if (json) {
    close_json(']');
    put_json_bool("ok", !check.faults && !reader.error);
    put_json_text("error", reader.error);
    put_json_count("size", reader.size);
    put_json_count("whole_profiles", check.whole);
    put_json_optional("raw_version", ep_raw_version(check.version));
    put_json_text("kind", check.version ? kind_name(check.version) : NULL);
    close_json('}');
  }
  if (reader.error)
    warn("cannot read '%s': %s", path, reader.error);
  else if (!json)
    show_summary(&check);
  return reader.error ? EXIT_USAGE : check.faults ? EXIT_FINDINGS : 0;
}

int check_command(char **argv) {
  enum format format = FORMAT_TEXT;
  const struct option options[] = {FORMAT_OPTION(&format), {0}};
  strings arguments = parse_options(argv, &usage, options).arguments;
  bool json = format == FORMAT_JSON;
  if (!arguments.count)
    fail("name a profile; see 'everprof check --help'");

  strings paths = {0};
  int status = find_profiles(arguments, &paths) ? 0 : EXIT_USAGE;
  if (!paths.count)
    fail("there is no *.profraw in '%s'; name a file, or another folder",
         *arguments.items);
  if (json) {
    open_json(NULL, '{');
    open_json("files", '[');
  }
  for (size_t i = 0; i < paths.count; ++i)
    status = worse(status, check_file(paths.items[i], json));
  if (json) {
    close_json(']');
    close_json('}');
  }
  return status;
}
