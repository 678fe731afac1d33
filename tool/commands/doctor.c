// everprof doctor: says which parts of a build would lose their counts, and
// why.

#include "commands.h"

#include "binary/archive.h"
#include "diagnose/derived_lines.h"
#include "diagnose/needed_libraries.h"
#include "diagnose/verdict.h"
#include "support/files.h"
#include "support/json.h"
#include "support/terminal.h"

#include <stdlib.h>

static const struct usage usage = {
    .arguments = "BINARY|DIR...",
    .summary =
        "Examines executables, libraries, objects and archives, for Linux or\n"
        "Windows, without running them. For each that is instrumented, it "
        "says\n"
        "whether its counts survive a kill, and if not, the remedy. It also "
        "says\n"
        "how many functions have derived lines, and why; that is no finding.\n"
        "Builds with stock's runtime are welcome. The status is 0 if all is\n"
        "well, 1 for findings, and 2 if something cannot be read.",
    .examples = "  everprof doctor build/\n"
                "  everprof doctor --format json app.exe plugin.dll"};

/// A file to examine.
struct patient {
  const char *path, *needed_by;
  strings rpath; ///< What it inherits.
};

struct doctor {
  bool json;
  strings search_path;
  EP_LIST(struct patient) waiting;
  struct table seen;
  strings findings, notes, errors; ///< Those of no one file.
  size_t examined, instrumented, troubled;
  struct {
    const char *name;
    unsigned raw_version;
  } first, different;
};

static const char *const runtime_names[] = {"none", "everprof", "stock"};
static const char *const bias_names[] = {
    [BIAS_UNKNOWN] = "cannot tell", [BIAS_NONE] = "none",
    [BIAS_LOST] = "lost",           [BIAS_LLVM] = "LLVM's",
    [BIAS_EVERPROF] = "everprof",   [BIAS_THREAD] = "thread",
    [BIAS_DIRECT] = "direct",       [BIAS_NONE_OR_LOST] = "none or lost"};
static const char *const safety_names[] = {"yes", "no", "cannot tell"};

static bool is_a_reason(const struct line_notes *lines, enum ep_note note) {
  return note != EP_MEASURED && lines->with_note[note];
}

static size_t derived_functions(const struct line_notes *lines) {
  return lines->functions - lines->with_note[EP_MEASURED];
}

static void explain_in_text(const char *label, size_t functions,
                            struct explanation explanation) {
  say("    %zu %s: %s", functions, label, explanation.cause);
  say("      remedy: %s", explanation.remedy);
}

static void show_lines_in_text(const struct line_notes *lines) {
  if (!lines->functions && !lines->is_damaged)
    return;
  size_t measured = lines->with_note[EP_MEASURED];
  say("  lines: %zu function%s measured, %zu derived%s", measured,
      plural(measured), derived_functions(lines),
      lines->is_damaged ? "; other coverage records are damaged" : "");
  for (enum ep_note note = 0; note < EP_NOTE_COUNT; ++note)
    if (is_a_reason(lines, note))
      explain_in_text("derived", lines->with_note[note], explain_note(note));
  if (lines->mixed)
    explain_in_text("mixed", lines->mixed, mixed_explanation);
}

static void explain_in_json(size_t functions, struct explanation explanation) {
  open_json(NULL, '{');
  put_json_text("reason", explanation.key);
  put_json_count("functions", functions);
  put_json_text("cause", explanation.cause);
  put_json_text("remedy", explanation.remedy);
  close_json('}');
}

static void show_lines_in_json(const struct line_notes *lines) {
  if (!lines->functions && !lines->is_damaged) {
    put_json_text("lines", NULL);
    return;
  }
  open_json("lines", '{');
  put_json_count("measured", lines->with_note[EP_MEASURED]);
  put_json_count("derived", derived_functions(lines));
  put_json_count("mixed", lines->mixed);
  put_json_bool("damaged", lines->is_damaged);
  open_json("reasons", '[');
  for (enum ep_note note = 0; note < EP_NOTE_COUNT; ++note)
    if (is_a_reason(lines, note))
      explain_in_json(lines->with_note[note], explain_note(note));
  if (lines->mixed)
    explain_in_json(lines->mixed, mixed_explanation);
  close_json(']');
  close_json('}');
}

static void show_text(const char *name, const char *needed_by,
                      const struct instrumentation *facts,
                      struct verdict verdict, const struct line_notes *lines) {
  say("%s%s", name,
      needed_by ? g_strdup_printf(" (needed by %s)", needed_by) : "");
  say("  runtime: %s; bias: %s; raw version: %s; kill-safe: %s",
      is_linked(facts->container) ? runtime_names[facts->runtime]
                                  : "not linked yet",
      bias_names[facts->bias],
      facts->raw_version ? g_strdup_printf("%u", facts->raw_version)
                         : "cannot tell",
      safety_names[verdict.safety]);
  if (verdict.problem) {
    say("  problem: %s", verdict.problem);
    say("  remedy: %s", verdict.remedy);
  }
  if (verdict.note)
    say("  note: %s", verdict.note);
  show_lines_in_text(lines);
}

static void show_json(const char *name, const char *needed_by,
                      const struct instrumentation *facts,
                      struct verdict verdict, const struct line_notes *lines) {
  open_json(NULL, '{');
  put_json_text("path", name);
  put_json_text("needed_by", needed_by);
  put_json_text("runtime", is_linked(facts->container)
                               ? runtime_names[facts->runtime]
                               : NULL);
  put_json_text("bias", bias_names[facts->bias]);
  put_json_optional("raw_version", facts->raw_version);
  if (verdict.safety == SAFETY_UNKNOWN)
    put_json_text("kill_safe", NULL);
  else
    put_json_bool("kill_safe", verdict.safety == SAFE);
  put_json_text("problem", verdict.problem);
  put_json_text("remedy", verdict.remedy);
  put_json_text("note", verdict.note);
  show_lines_in_json(lines);
  close_json('}');
}

static void give_up_on(struct doctor *doctor, const char *name,
                       const char *fault) {
  const char *error = g_strdup_printf("cannot read '%s': %s", name, fault);
  EP_APPEND(doctor->errors, error);
  warn("%s", error);
}

static void examine(struct doctor *doctor, struct bytes file, const char *name,
                    const char *needed_by) {
  struct instrumentation facts;
  const char *fault = read_instrumentation(file, &facts);
  if (fault) {
    give_up_on(doctor, name, fault);
    return;
  }
  ++doctor->examined;
  if (!facts.has_counters)
    return;
  struct verdict verdict = judge(&facts);
  ++doctor->instrumented;
  doctor->troubled += verdict.problem != NULL;
  struct line_notes lines = {0};
  if (facts.has_coverage_records)
    lines = read_line_notes(file);
  (doctor->json ? show_json : show_text)(name, needed_by, &facts, verdict,
                                         &lines);
  if (facts.raw_version && facts.raw_version != doctor->first.raw_version)
    *(doctor->first.name ? &doctor->different : &doctor->first) =
        (__typeof__(doctor->first)){name, facts.raw_version};
}

static void examine_members(struct doctor *doctor, struct bytes file,
                            const char *path) {
  struct archive archive = {.file = file};
  for (struct member member; next_member(&archive, &member);) {
    const char *name = g_strdup_printf("%s(%s)", path, member.name),
               *fault = NULL;
    bool is_thin = !member.contents.start;
    if (is_thin &&
        (fault = map_file(thin_member_path(path, &member), &member.contents))) {
      give_up_on(doctor, name, fault);
      continue;
    }
    enum container container = container_of(member.contents);
    if (container != NOT_BINARY && container != ARCHIVE)
      examine(doctor, member.contents, name, NULL);
    if (is_thin)
      unmap_file(member.contents);
  }
  if (archive.fault)
    give_up_on(doctor, path, archive.fault);
}

static void admit(struct doctor *doctor, struct patient patient) {
  if (is_new_file(&doctor->seen, patient.path))
    EP_APPEND(doctor->waiting, patient);
}

static void admit_needed(struct doctor *doctor, struct patient patient,
                         struct bytes file) {
  struct linkage linkage = read_linkage(file);
  strings rpath = {0};
  add_folders(&rpath, linkage.runpath ? NULL : linkage.rpath, patient.path);
  for (size_t i = 0; i < patient.rpath.count; ++i)
    EP_APPEND(rpath, patient.rpath.items[i]);

  for (size_t i = 0; i < linkage.needed.count; ++i) {
    const char *name = linkage.needed.items[i];
    const char *path =
        find_library(name, patient.path, &linkage, rpath, doctor->search_path);
    if (path) {
      admit(doctor, (struct patient){g_strdup(path), patient.path, rpath});
    } else if (linkage.machine) {
      EP_APPEND(doctor->findings,
                g_strdup_printf("'%s' needs '%s', which was not found; "
                                "name its folder with --search-path",
                                patient.path, name));
    } else { // As a rule, it is part of Windows.
      const char *note =
          g_strdup_printf("'%s' was not found, and so not examined", name);
      if (!has_string(doctor->notes, note))
        EP_APPEND(doctor->notes, note);
    }
  }
  free(linkage.needed.items);
}

static void see(struct doctor *doctor, struct patient patient) {
  struct bytes file;
  const char *fault = map_file(patient.path, &file);
  if (fault) {
    give_up_on(doctor, patient.path, fault);
    return;
  }
  if (container_of(file) == ARCHIVE)
    examine_members(doctor, file, patient.path);
  else
    examine(doctor, file, patient.path, patient.needed_by);
  admit_needed(doctor, patient, file);
  unmap_file(file);
}

static void conclude(struct doctor *doctor) {
  if (doctor->different.name)
    EP_APPEND(doctor->findings,
              g_strdup_printf(
                  "'%s' has raw version %u but '%s' has %u, and no one "
                  "llvm-profdata reads both; build them with the same clang",
                  doctor->first.name, doctor->first.raw_version,
                  doctor->different.name, doctor->different.raw_version));
  if (!doctor->instrumented && !doctor->errors.count)
    EP_APPEND(
        doctor->findings,
        "nothing here is instrumented; build with everprof's toolchain file "
        "or flags, and name libraries that are only loaded at run time");
  size_t findings = doctor->troubled + doctor->findings.count;
  if (doctor->json) {
    close_json(']');
    put_json_count("examined", doctor->examined);
    put_json_texts("findings", doctor->findings);
    put_json_texts("notes", doctor->notes);
    put_json_texts("errors", doctor->errors);
    put_json_bool("ok", !findings && !doctor->errors.count);
    close_json('}');
    return;
  }
  for (size_t i = 0; i < doctor->findings.count; ++i)
    say("problem: %s", doctor->findings.items[i]);
  for (size_t i = 0; i < doctor->notes.count; ++i)
    say("note: %s", doctor->notes.items[i]);
  if (doctor->examined || findings)
    say("%zu file%s examined, %zu instrumented: %zu finding%s",
        doctor->examined, plural(doctor->examined), doctor->instrumented,
        findings, plural(findings));
}

static bool is_binary(const char *path) {
  enum container container = container_at(path);
  return container != NOT_BINARY && container != OTHER_BINARY;
}

int doctor_command(char **argv) {
  struct doctor doctor = {0};
  enum format format = FORMAT_TEXT;
  const struct option options[] = {FORMAT_OPTION(&format),
                                   {"search-path", "DIR",
                                    "look there for libraries; may be repeated",
                                    add_text, .target = &doctor.search_path},
                                   {0}};
  strings arguments = parse_options(argv, &usage, options).arguments;
  doctor.json = format == FORMAT_JSON;
  if (!arguments.count)
    fail("name a binary or a build folder; see 'everprof doctor --help'");

  strings paths = {0};
  bool complete = true;
  for (size_t i = 0; i < arguments.count; ++i)
    complete &= find_files(arguments.items[i], is_binary, &paths);
  for (size_t i = 0; i < paths.count; ++i) {
    admit(&doctor, (struct patient){.path = paths.items[i]});
    // A library that is named may be one that another needs.
    const char *folder = g_strdup_printf("%s.", folder_of(paths.items[i]));
    if (is_linked(container_at(paths.items[i])) &&
        !has_string(doctor.search_path, folder))
      EP_APPEND(doctor.search_path, folder);
  }

  if (doctor.json) {
    open_json(NULL, '{');
    open_json("modules", '[');
  }
  for (size_t i = 0; i < doctor.waiting.count; ++i) {
    if (!doctor.json)
      show_progress("Examining", i, doctor.waiting.count);
    see(&doctor, doctor.waiting.items[i]);
  }
  conclude(&doctor);
  return doctor.errors.count || !complete           ? EXIT_USAGE
         : doctor.troubled || doctor.findings.count ? EXIT_FINDINGS
                                                    : 0;
}
