// Cobertura's XML, as coverage-04.dtd defines it. A package is a folder, a
// class is a source, and a method is a function.

#include "formats.h"

#include "names.h"
#include "support/files.h"
#include "support/scratch.h"
#include "support/terminal.h"

#include <inttypes.h>
#include <time.h>

static struct writer {
  FILE *stream;
  strings open;   ///< The elements, from the outermost.
  bool is_in_tag; ///< The innermost can still get attributes.
} writer;

static void start_line(void) {
  fprintf(writer.stream, "%s%*s", writer.is_in_tag ? ">\n" : "",
          (int)writer.open.count, "");
  writer.is_in_tag = false;
}

static void open_element(const char *name) {
  start_line();
  fprintf(writer.stream, "<%s", name);
  EP_APPEND(writer.open, name);
  writer.is_in_tag = true;
}

static void close_element(void) {
  const char *name = writer.open.items[--writer.open.count];
  if (writer.is_in_tag)
    fputs("/>\n", writer.stream);
  else
    fprintf(writer.stream, "%*s</%s>\n", (int)writer.open.count, "", name);
  writer.is_in_tag = false;
}

/// What XML cannot hold, even as a reference, becomes U+FFFD. In an attribute,
/// only a reference keeps a tab or a line break.
static void put_escaped(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *fit = g_string_new("");
  for (const char *it = valid; *it; it = g_utf8_next_char(it)) {
    gunichar letter = g_utf8_get_char(it);
    bool is_allowed = letter < ' ' ? strchr("\t\n\r", (int)letter) != NULL
                                   : (letter | 1) != 0xffff;
    g_string_append_unichar(fit, is_allowed ? letter : 0xfffd);
  }
  g_autofree char *escaped = g_markup_escape_text(fit->str, -1);
  for (const char *it = escaped; *it; ++it)
    if (g_ascii_iscntrl(*it))
      fprintf(writer.stream, "&#%d;", *it);
    else
      putc(*it, writer.stream);
  g_string_free(fit, true);
}

static void put_text(const char *attribute, const char *text) {
  fprintf(writer.stream, " %s=\"", attribute);
  put_escaped(text);
  putc('"', writer.stream);
}

/// For a value that needs no escaping.
PRINTF(2) static void put(const char *attribute, const char *format, ...) {
  fprintf(writer.stream, " %s=\"", attribute);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(writer.stream, format, arguments);
  va_end(arguments);
  putc('"', writer.stream);
}

static void put_rate(const char *attribute, struct ratio ratio) {
  put(attribute, "%.10g",
      ratio.found ? (double)ratio.hit / (double)ratio.found : 1);
}

static void put_rates(const struct totals *totals) {
  put_rate("line-rate", totals->of[LINES]);
  put_rate("branch-rate", totals->of[BRANCHES]);
  put("complexity", "0");
}

/// For each of the source's lines, the outcomes of the branches that start
/// there. A branch on a line that is not code goes to the code above.
static struct ratio *branches_by_line(const struct source *source) {
  struct ratio *all = allocate((source->lines.count + 1) * sizeof *all);
  for (size_t i = 0; i < source->branches.count; ++i) {
    const struct branch *it = &source->branches.items[i];
    size_t next = first_line_from(source, it->range.start.line + 1);
    add_ratio(&all[next ? next - 1 : 0], ratio_of(&it->outcomes));
  }
  return all;
}

/// Jenkins reads a greater count as 0, and takes a line whose branches were not
/// reached for one that never ran.
static void put_line(struct line line, struct ratio branches) {
  bool has_branches = branches.found && (branches.hit || !line.count);
  open_element("line");
  put("number", "%" PRIu32, line.number);
  put("hits", "%" PRIu64, MIN(as_number(line.count), INT32_MAX));
  put("branch", has_branches ? "true" : "false");
  if (has_branches) {
    uint64_t percent = 100 * branches.hit / branches.found;
    put("condition-coverage", "%" PRIu64 "%% (%" PRIu64 "/%" PRIu64 ")",
        percent, branches.hit, branches.found);
  }
  close_element();
}

static void put_lines(const struct source *source, const struct ratio *branches,
                      size_t first, size_t end) {
  open_element("lines");
  for (size_t i = first; i < end; ++i)
    put_line(source->lines.items[i], branches[i]);
  close_element();
}

static void put_method(const struct source *source,
                       const struct ratio *branches,
                       const struct function *function, const char *name,
                       bool is_namesake) {
  size_t first = first_line_from(source, function->start.line),
         end = first_line_from(source, function->last_line + 1);
  struct totals totals = {0};
  for (size_t i = first; i < end; ++i)
    add_totals(&totals, &(struct totals){
                            {[LINES] = {source->lines.items[i].count != 0, 1},
                             [BRANCHES] = branches[i]}});
  open_element("method");
  put_text("name", name);
  // Jenkins fails a build if two methods have one name and signature.
  if (is_namesake)
    put("signature", " #%td", function - source->functions.items + 1);
  else
    put_text("signature", "");
  put_rates(&totals);
  put_lines(source, branches, first, end);
  close_element();
}

struct class {
  const struct source *source;
  const char *const *function_names;
  char *package;
};

static void put_class(const struct class *class) {
  const struct source *source = class->source;
  struct ratio *branches = branches_by_line(source);
  open_element("class");
  put_text("name", source->file->name);
  put_text("filename", source->file->name);
  put_rates(&source->totals);
  open_element("methods");
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < source->functions.count; ++i)
    put_method(source, branches, &source->functions.items[i],
               class->function_names[i],
               !g_hash_table_add(seen, (char *)class->function_names[i]));
  close_element();
  put_lines(source, branches, 0, source->lines.count);
  close_element();
  free(branches);
}

static int by_package(const void *left, const void *right) {
  const struct class *a = left, *b = right;
  int order = strcmp(a->package, b->package);
  return order ? order : EP_COMPARE(a->source, b->source);
}

static void put_packages(const struct model *model, const struct build *build,
                         const struct output_file *file) {
  EP_LIST(struct class) all = {0};
  const char *const *names = readable_names(model, build).items;
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    EP_APPEND(all,
              (struct class){it, names, g_path_get_dirname(it->file->name)});
    names += it->functions.count;
  }
  EP_SORT(all, by_package);

  open_element("packages");
  for (size_t next = 0, end = 0; next < all.count;) {
    const char *package = all.items[next].package;
    struct totals totals = {0};
    for (; end < all.count && !strcmp(all.items[end].package, package); ++end)
      add_totals(&totals, &all.items[end].source->totals);
    open_element("package");
    put_text("name", package);
    put_rates(&totals);
    open_element("classes");
    for (; next < end; ++next) {
      show_writing(file, "Writing Cobertura", next, all.count);
      put_class(&all.items[next]);
    }
    close_element();
    close_element();
  }
  close_element();
  free(all.items);
}

void write_cobertura(const struct model *model, const char *path,
                     const char *root, const struct build *build) {
  struct output_file file = create_output(path);
  writer.stream = file.stream;
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file.stream);
  open_element("coverage");
  const struct ratio *totals = model->totals.of;
  put_rates(&model->totals);
  put("lines-covered", "%" PRIu64, totals[LINES].hit);
  put("lines-valid", "%" PRIu64, totals[LINES].found);
  put("branches-covered", "%" PRIu64, totals[BRANCHES].hit);
  put("branches-valid", "%" PRIu64, totals[BRANCHES].found);
  put("version", "everprof " EP_VERSION);
  put("timestamp", "%jd", (intmax_t)time(NULL));
  open_element("sources");
  start_line();
  fputs("<source>", file.stream);
  put_escaped(root);
  fputs("</source>\n", file.stream);
  close_element();
  put_packages(model, build, &file);
  close_element();
  commit_output(&file);
}
