// Cobertura's XML, as coverage-04.dtd defines it. A package is a folder, a
// class is a source, and a method is a function.

#include "formats.h"

#include "branch_lines.h"
#include "names.h"
#include "support/scratch.h"
#include "support/terminal.h"
#include "xml.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

/// GitLab takes 10 MiB. Each size here has room for all that is around a class.
enum { MOST_BYTES = 10 << 20, FILE_OVERHEAD = 8192, CLASS_OVERHEAD = 128 };

/// The lines of methods repeat those of their class, and GitLab reads only
/// those.
enum fullness { ALL_LINES, FIRST_LINES, NO_METHODS, FULLNESSES };

static void put_rate(struct xml *xml, const char *name, struct ratio ratio) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  put_attribute(xml, name,
                g_ascii_formatd(
                    text, sizeof text, "%.10g",
                    ratio.found ? (double)ratio.hit / (double)ratio.found : 1));
}

static void put_rates(struct xml *xml, const struct totals *totals) {
  put_rate(xml, "line-rate", totals->of[LINES]);
  put_rate(xml, "branch-rate", totals->of[BRANCHES]);
  put_number_attribute(xml, "complexity", 0);
}

/// Jenkins reads a greater count as 0.
static void put_lines(struct xml *xml, const struct source *source,
                      const struct ratio *branches, size_t first, size_t end) {
  open_element(xml, "lines");
  for (size_t i = first; i < end; ++i) {
    open_element(xml, "line");
    put_number_attribute(xml, "number", source->lines.items[i].number);
    put_number_attribute(
        xml, "hits", MIN(as_number(source->lines.items[i].count), INT32_MAX));
    struct ratio it = branches[i];
    if (it.found)
      g_string_append_printf(xml->text,
                             " branch=\"true\" condition-coverage=\"%" PRIu64
                             "%% (%" PRIu64 "/%" PRIu64 ")\"",
                             100 * it.hit / it.found, it.hit, it.found);
    close_element(xml);
  }
  close_element(xml);
}

struct class {
  const struct source *source;
  const char *const *function_names;
  char *package;
  enum fullness fullness;
};

static void put_method(struct xml *xml, const struct class *class,
                       const struct ratio *branches, size_t index,
                       bool is_namesake) {
  const struct source *source = class->source;
  const struct function *function = &source->functions.items[index];
  size_t first = first_line_from(source, function->start.line),
         end = first_line_from(source, function->last_line + 1);
  struct totals totals = {0};
  for (size_t i = first; i < end; ++i)
    add_totals(&totals, &(struct totals){
                            {[LINES] = {source->lines.items[i].count != 0, 1},
                             [BRANCHES] = branches[i]}});
  open_element(xml, "method");
  put_attribute(xml, "name", class->function_names[index]);
  // Jenkins fails a build if two methods have one name and signature.
  g_autofree char *signature = g_strdup_printf(" #%zu", index + 1);
  put_attribute(xml, "signature", is_namesake ? signature : "");
  put_rates(xml, &totals);
  put_lines(xml, source, branches, first,
            class->fullness == ALL_LINES ? end : MIN(end, first + 1));
  close_element(xml);
}

static void put_class(struct xml *xml, const struct class *class) {
  const struct source *source = class->source;
  struct ratio *branches = branches_by_line(source);
  open_element(xml, "class");
  put_attribute(xml, "name", source->file->name);
  put_attribute(xml, "filename", source->file->name);
  put_rates(xml, &source->totals);
  open_element(xml, "methods");
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0;
       class->fullness != NO_METHODS && i < source->functions.count; ++i)
    put_method(xml, class, branches, i,
               !g_hash_table_add(seen, (char *)class->function_names[i]));
  close_element(xml);
  put_lines(xml, source, branches, 0, source->lines.count);
  close_element(xml);
  free(branches);
}

typedef EP_LIST(struct class) classes;

static size_t size_of(const struct class *class) {
  struct xml xml = {.text = g_string_new("")};
  put_attribute(&xml, "name", class->package);
  put_class(&xml, class);
  size_t size = xml.text->len + CLASS_OVERHEAD;
  free_xml(&xml);
  return size;
}

/// Leaves out as little as makes them fit in one file; or else nothing, and
/// fails.
static bool make_fit(classes all) {
  for (enum fullness fullness = 0; fullness < FULLNESSES; ++fullness) {
    size_t size = FILE_OVERHEAD;
    for (size_t i = 0; i < all.count; ++i) {
      all.items[i].fullness = fullness;
      size += size <= MOST_BYTES ? size_of(&all.items[i]) : 0;
    }
    if (size <= MOST_BYTES)
      return true;
  }
  for (size_t i = 0; i < all.count; ++i)
    all.items[i].fullness = ALL_LINES;
  return false;
}

static struct totals totals_of(const struct class *first,
                               const struct class *end) {
  struct totals totals = {0};
  for (; first < end; ++first)
    add_totals(&totals, &first->source->totals);
  return totals;
}

static void put_packages(struct xml *xml, classes all,
                         const struct output_file *file) {
  open_element(xml, "packages");
  for (struct class *next = all.items, *end = next; next != EP_END(all);) {
    while (end != EP_END(all) && !strcmp(end->package, next->package))
      ++end;
    struct totals totals = totals_of(next, end);
    open_element(xml, "package");
    put_attribute(xml, "name", next->package);
    put_rates(xml, &totals);
    open_element(xml, "classes");
    for (; next < end; ++next) {
      show_writing(file, "Writing Cobertura", (size_t)(next - all.items),
                   all.count);
      put_class(xml, next);
      flush_xml(xml, file->stream);
    }
    close_element(xml);
    close_element(xml);
  }
  close_element(xml);
}

static void write_classes(classes all, const char *path, const char *root) {
  struct output_file file = create_output(path);
  struct xml xml = {.text = g_string_new(XML_DECLARATION)};
  struct totals totals = totals_of(all.items, EP_END(all));
  open_element(&xml, "coverage");
  put_rates(&xml, &totals);
  put_number_attribute(&xml, "lines-covered", totals.of[LINES].hit);
  put_number_attribute(&xml, "lines-valid", totals.of[LINES].found);
  put_number_attribute(&xml, "branches-covered", totals.of[BRANCHES].hit);
  put_number_attribute(&xml, "branches-valid", totals.of[BRANCHES].found);
  put_attribute(&xml, "version", "everprof " EP_VERSION);
  put_number_attribute(&xml, "timestamp", (uint64_t)time(NULL));
  open_element(&xml, "sources");
  put_text_element(&xml, "source", root);
  close_element(&xml);
  put_packages(&xml, all, &file);
  close_element(&xml);
  flush_xml(&xml, file.stream);
  commit_output(&file);
  free_xml(&xml);
}

static const char *name_part(const char *pattern, const char *mark,
                             unsigned number) {
  return g_strdup_printf("%.*s%u%s", (int)(mark - pattern), pattern, number,
                         mark + strlen(PART_MARK));
}

/// The further parts of an earlier report would be taken for this one's.
static void write_parts(classes all, const char *pattern, const char *mark,
                        const char *root) {
  unsigned number = 0;
  for (size_t first = 0, end = 0; first < all.count; first = end) {
    size_t size = FILE_OVERHEAD + size_of(&all.items[first]);
    for (end = first + 1; end < all.count; ++end) {
      size += size_of(&all.items[end]);
      if (size > MOST_BYTES)
        break;
    }
    classes part = {all.items + first, .count = end - first};
    if (part.count == 1 && !make_fit(part))
      warn("'%s' alone is more than the 10 MiB of Cobertura that GitLab takes; "
           "leave it out with --ignore",
           part.items->source->file->name);
    write_classes(part, name_part(pattern, mark, ++number), root);
  }
  while (!unlink(name_part(pattern, mark, ++number)))
    ;
}

static int by_package(const void *left, const void *right) {
  const struct class *a = left, *b = right;
  int order = strcmp(a->package, b->package);
  return order ? order : EP_COMPARE(a->source, b->source);
}

void write_cobertura(const struct model *model, const char *path,
                     const char *root, const struct build *build) {
  classes all = {0};
  const char *const *names = readable_names(model, build).items;
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    EP_APPEND(all,
              (struct class){it, names,
                             .package = g_path_get_dirname(it->file->name)});
    names += it->functions.count;
  }
  EP_SORT(all, by_package);

  const char *mark = g_strrstr(path, PART_MARK);
  if (mark) {
    write_parts(all, path, mark, root);
  } else {
    if (!make_fit(all))
      warn(
          "'%s' is more than the 10 MiB that GitLab takes; for that, put %s in "
          "its name, and it is split",
          path, PART_MARK);
    write_classes(all, path, root);
  }
  free(all.items);
}
