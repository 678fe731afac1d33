#include "report.h"

#include "../coverage/patch.h"
#include "../output.h"
#include "../profile/places.h"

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

/// The patch has the lines of the text on disk, and the model those of the text
/// that was built.
static void mention_edited_sources(const struct model *model) {
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    const char *binary = model->modules.items[*it->modules.items].path;
    struct stat text, built;
    if (it->changed.count && !stat(it->path, &text) && !stat(binary, &built) &&
        text.st_mtime > built.st_mtime) {
      warn("'%s' is newer than '%s'; if it has been edited since, the patch's "
           "figures are wrong, so build and run again",
           shortened(it->path), shortened(binary));
      return;
    }
  }
}

static void write_files(struct report *report, const struct model *model,
                        shortfalls shortfalls) {
  const struct report_options *options = &report->options;
  const struct build *build =
      options->llvm ? find_build(report->installation, options->llvm)
                    : report->installation.builds;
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
  fill_model(report, &model);
  show_progress("Uniting sources", 0, 0);
  finish_model(&model);
  if (!model.sources.count) {
    warn(model.modules.count
             ? "the filters leave no source file; loosen --sources or --ignore"
             : "no binary is left to report on");
    return EXIT_USAGE;
  }

  if (options->base.ref) {
    apply_patch(&model, &options->base, &options->paths);
    mention_edited_sources(&model);
  }

  show_summary(&model, options->detail);
  if (!options->base.ref && options->thresholds.least[PATCH_GATE] >= 0)
    say("Without --diff, there is no patch for fail-under-diff to check.");
  if (!options->paths.wanted.count)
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
  report =
      (struct report){.options = options, .installation = find_installation()};
  strings paths = {0};
  report.is_incomplete = !find_profiles(places, &paths);
  if (!paths.count) {
    warn("there is no *.profraw in '%s'; 'everprof doctor' shows whether the "
         "programs are instrumented",
         *places);
    return EXIT_USAGE;
  }
  check_binary_places(&report.options);
  collect_profiles(&report, paths);
  locate_binaries(&report);
  if (!report.inputs.count) {
    warn("no profile is left to report on");
    return EXIT_USAGE;
  }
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
