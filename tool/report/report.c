#include "report.h"

#include "../coverage/patch.h"
#include "../output.h"

static int finish_pgo(const struct report *report) {
  const struct report_options *options = &report->options;
  size_t modules = report->modules.list.count, files = report->inputs.count;
  say("PGO profiles of %zu module%s, in %zu file%s; %s", modules,
      plural(modules), files, plural(files),
      options->profdata ? format("merged into %s", options->profdata)
                        : "--profdata merges them for clang");
  if (!asks_for_coverage(options))
    return 0;
  warn("PGO profiles have no line coverage; build with --mode coverage for "
       "that");
  return EXIT_USAGE;
}

bool check_version(const struct model *model, const struct source *source) {
  if (source->file->differs_from_disk)
    warn("'%s' is not the version that the saved reports have measured, so its "
         "lines do not match; check out that version",
         shortened(source->path));
  if (source->file->saved_digest)
    return !source->file->differs_from_disk;

  static bool has_been_said;
  const char *binary = model->modules.items[*source->modules.items].path;
  struct stat text, built;
  if (has_been_said || stat(source->path, &text) || stat(binary, &built) ||
      text.st_mtime <= built.st_mtime)
    return true;
  has_been_said = true;
  warn(
      "'%s' is newer than '%s'; if it has been edited since, its changed lines "
      "are not those that were measured, so build and run again",
      shortened(source->path), shortened(binary));
  return true;
}

void make_model(struct report *report, struct model *model) {
  fill_model(report, model);
  show_progress("Uniting sources", 0, 0);
  finish_model(model);
}

/// What has been read from binaries is a new recording.
static strings list_parts(const struct report *report) {
  strings parts = {0};
  if (report->has_binaries)
    APPEND(parts, g_uuid_string_random());
  for (size_t i = 0; i < report->shards.count; ++i) {
    strings more = report->shards.items[i]->parts;
    for (size_t j = 0; j < more.count; ++j)
      APPEND(parts, more.items[j]);
  }
  return parts;
}

static void write_files(struct report *report, const struct model *model,
                        shortfalls shortfalls) {
  const struct report_options *options = &report->options;
  const struct build *build =
      options->llvm ? find_build(report->installation, options->llvm)
                    : report->installation.builds;
  if (options->save)
    finish_saving(report->saver, model, list_parts(report));
  if (options->lcov)
    write_lcov(model, options->lcov);
  if (options->cobertura)
    write_cobertura(model, options->cobertura, options->paths.root, build);
  if (options->json)
    write_llvm_json(model, options->json, build->llvm);
  if (options->markdown)
    write_markdown(model, options->markdown, options->detail, shortfalls);
  if (options->html)
    report->is_incomplete |= !write_html(model, options->html, build);
}

static int report_coverage(struct report *report) {
  const struct report_options *options = &report->options;
  static struct model model;
  model.wants_segments = options->html || options->json;
  report->saver = options->save ? begin_saving(options->save) : NULL;
  make_model(report, &model);
  if (!model.sources.count) {
    warn(model.modules.count
             ? "the filters leave no source file; loosen --sources or --ignore"
             : "no binary is left to report on");
    return EXIT_USAGE;
  }

  if (options->base.ref)
    apply_patch(&model, &options->base, &options->paths);
  for (size_t i = 0; i < model.sources.count; ++i) {
    const struct source *it = &model.sources.items[i];
    bool is_text_used = options->html || options->base.ref;
    if (it->changed.count || (is_text_used && it->file->differs_from_disk))
      report->is_incomplete |= !check_version(&model, it);
  }

  show_summary(&model, options->detail);
  if (!options->base.ref && options->thresholds.least[PATCH_GATE] >= 0)
    say("Without --diff, there is no patch for fail-under-diff to check.");
  if (!options->paths.wanted)
    mention_outside_sources(&model, options->paths.real_root);
  shortfalls all = check_gates(&model, &options->thresholds);
  write_files(report, &model, all);
  for (const struct shortfall *it = all.items; it < all.items + all.count; ++it)
    warn("%s%s%s", it->source ? it->source->file->name : "",
         it->source ? ": " : "", it->text);
  return all.count ? EXIT_FINDINGS : 0;
}

int make_report(struct report_options options, char **places) {
  static struct report report;
  report = (struct report){.options = options,
                           .wants_tests = options.html || options.save};
  if (!read_inputs(&report, places))
    return EXIT_USAGE;
  if (options.profdata && report.shards.count)
    LEAVE_OUT(&report, "--profdata lacks the saved reports, which have no "
                       "counters; give it the profiles themselves");
  int status = 0;
  if (options.profdata && !write_profdata(&report)) {
    warn("no profile is left for --profdata");
    status = EXIT_USAGE;
  }
  if (report.is_coverage)
    status = worse(status, report_coverage(&report));
  else if (!status)
    status = finish_pgo(&report);
  return worse(status, report.is_incomplete ? EXIT_FINDINGS : 0);
}
