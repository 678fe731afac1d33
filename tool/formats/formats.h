// The outputs of a report, one file each. All are computed from a finished
// model alone. A `path` is as for create_output, and a failure to write is
// fatal.

#ifndef EVERPROF_FORMATS_H
#define EVERPROF_FORMATS_H

#include "stacks/stacks.h"
#include "toolchain/installation.h"
#include "wording.h"

/// What the terminal and Markdown say of each source.
struct detail {
  bool has_files, has_missed_lines;
};

/// A row for each module and one for the whole, and the patch, through `say`.
void show_summary(const struct model *model, struct detail detail);

/// One line, if the total has sources from outside the root.
void mention_outside_sources(const struct model *model, const char *root);

void write_markdown(const struct model *model, const char *path,
                    struct detail detail, shortfalls shortfalls);

/// In the name of a Cobertura file, it stands for the number of a part.
#define PART_MARK "%n"

/// `build` is the one whose demangler is tried first.
void write_cobertura(const struct model *model, const char *path,
                     const char *root, const struct build *build);

/// Its sources' paths are absolute, or else from the root.
void write_lcov(const struct model *model, const char *path, bool is_relative);

void write_sonarqube(const struct model *model, const char *path);

void write_json_summary(const struct model *model, const char *path,
                        shortfalls shortfalls);

/// In the shape that this LLVM's `llvm-cov export` has. The model must have
/// segments.
void write_llvm_json(const struct model *model, const char *path,
                     unsigned llvm);

/// Writes pages into the folder, or for "-" one page to standard output. The
/// model must have segments. `build` is the one whose demangler is tried first.
/// Returns false if something has been named as missing from the pages.
bool write_html(const struct model *model, const struct stops *stops,
                const char *folder, const struct build *build);

#endif
