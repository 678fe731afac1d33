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

void mention_if_edited(const struct model *model, const struct source *source) {
  static bool has_been_said;
  const char *binary = model->modules.items[*source->modules.items].path;
  struct stat text, built;
  if (has_been_said || stat(source->path, &text) || stat(binary, &built) ||
      text.st_mtime <= built.st_mtime)
    return;
  has_been_said = true;
  warn(
      "'%s' is newer than '%s'; if it has been edited since, its changed lines "
      "are not those that were measured, so build and run again",
      shortened(source->path), shortened(binary));
}

void make_model(struct report *report, struct model *model) {
  fill_model(report, model);
  show_progress("Uniting sources", 0, 0);
  finish_model(model);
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
  make_model(report, &model);
  if (!model.sources.count) {
    warn(model.modules.count
             ? "the filters leave no source file; loosen --sources or --ignore"
             : "no binary is left to report on");
    return EXIT_USAGE;
  }

  if (options->base.ref)
    apply_patch(&model, &options->base, &options->paths);
  for (size_t i = 0; i < model.sources.count; ++i)
    if (model.sources.items[i].changed.count)
      mention_if_edited(&model, &model.sources.items[i]);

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

bool read_inputs(struct report *report, char **places) {
  char *usual[] = {(char *)report->options.folder, NULL};
  places = *places ? places : *usual ? usual : default_places();
  report->installation = find_installation();
  struct recorded found = {0};
  report->is_incomplete = !find_recorded(places, &found);
  if (found.profiles.count || found.tests.count)
    check_binary_places(&report->options);
  collect_profiles(report, found);
  if (!report->modules.list.count && !report->is_incomplete) {
    warn("there is no *.profraw in '%s'; 'everprof doctor' shows whether the "
         "programs are instrumented",
         *places);
    return false;
  }
  locate_binaries(report);
  if (!report->modules.list.count)
    warn("no profile is left to report on");
  return report->modules.list.count;
}

int make_report(struct report_options options, char **places) {
  static struct report report;
  report = (struct report){.options = options, .wants_tests = options.html};
  if (!read_inputs(&report, places))
    return EXIT_USAGE;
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
