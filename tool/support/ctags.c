#include "ctags.h"

#include "files.h"
#include "scratch.h"
#include "subprocess.h"

#include <errno.h>
#include <unistd.h>

static const struct {
  const char *endings, *name, *kinds;
} languages[NO_LANGUAGE] = {
    [C] = {" c ", "C", "f"},
    [CXX] = {" C cc cpp cxx c++ cu cuh h H hh hpp hxx h++ inl ipp tcc tpp ",
             "C++", "f"},
    [OBJECTIVE_C] = {" m mm ", "ObjectiveC", "fmc"},
    [RUST] = {" rs ", "Rust", "fP"}};

enum language language_of(const char *path) {
  const char *dot = strrchr(base_name(path), '.');
  g_autofree char *ending = g_strdup_printf(" %s ", dot ? dot + 1 : "");
  enum language it = 0;
  while (it < NO_LANGUAGE && !strstr(languages[it].endings, ending))
    ++it;
  return it;
}

void add_to_batch(struct batch *batch, uint32_t file, enum language language,
                  const struct text *text) {
  const char *path = scratch_path();
  FILE *copy = fopen(path, "we");
  for (size_t i = 0; copy && i < text->lines.count; ++i) {
    fwrite(text->lines.items[i].start, 1, text->lines.items[i].size, copy);
    putc('\n', copy);
  }
  if (!copy || ferror(copy) || fclose(copy))
    fail("cannot write '%s': %s; set TMPDIR to a folder with room", path,
         strerror(errno));
  if (!batch->numbers)
    batch->numbers = g_hash_table_new(g_str_hash, g_str_equal);
  if (!batch->lists[language])
    batch->lists[language] = g_string_new("");
  g_hash_table_insert(batch->numbers, (char *)base_name(path),
                      GUINT_TO_POINTER(file));
  g_string_append_printf(batch->lists[language], "%s\n", path);
}

/// From `size<TAB>FILE<TAB>3;"<TAB>class:Stack<TAB>end:5`.
static void parse_tag(const struct batch *batch, const char *line,
                      definitions *found) {
  g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
  void *file;
  if (g_strv_length(fields) < 3 ||
      !g_hash_table_lookup_extended(batch->numbers, base_name(fields[1]), NULL,
                                    &file))
    return;
  struct definition it = {GPOINTER_TO_UINT(file),
                          .first_line = (uint32_t)strtoul(fields[2], NULL, 10)};
  const char *scope = NULL;
  for (char **field = fields + 3; *field; ++field)
    if (g_str_has_prefix(*field, "end:"))
      it.last_line = (uint32_t)strtoul(*field + strlen("end:"), NULL, 10);
    else if (strchr(*field, ':') && !strstr(*field, "__anon"))
      scope = strchr(*field, ':') + 1;
  it.name = scope ? g_strconcat(scope, "::", *fields, NULL) : g_strdup(*fields);
  EP_APPEND(*found, it);
}

static const char *run_ctags(const struct batch *batch, enum language language,
                             definitions *found) {
  // `ctags` may be another program of that name.
  g_autofree char *program = g_find_program_in_path("ctags-universal");
  const char *argv[] = {
      program ? program : "ctags",
      "--options=NONE",
      "--sort=no",
      "--excmd=number",
      "--fields=es",
      "--extras=F", // Static functions too.
      "--if0=yes",
      g_strconcat("--language-force=", languages[language].name, NULL),
      g_strdup_printf("--kinds-%s=%s", languages[language].name,
                      languages[language].kinds),
      "-L",
      "-",
      "-f",
      "-",
      NULL};
  const GString *list = batch->lists[language];
  int input = open_buffer(), output = open_buffer();
  char *errors = "there is no memory for its input";
  bool succeeded =
      pwrite(input, list->str, list->len, 0) == (ssize_t)list->len &&
      execute(argv, input, output, &errors);
  close(input);
  g_autofree char *tags = close_buffer(output);
  if (!succeeded)
    return g_strdup_printf("ctags has failed (%.*s); install Universal Ctags, "
                           "which on Debian is universal-ctags",
                           (int)strcspn(errors, "\n"), errors);
  for (char *rest = tags, *line; (line = strsep(&rest, "\n"));)
    parse_tag(batch, line, found);
  return NULL;
}

static int by_place(const void *left, const void *right) {
  const struct definition *a = left, *b = right;
  return a->file != b->file ? EP_COMPARE(a->file, b->file)
                            : EP_COMPARE(a->first_line, b->first_line);
}

const char *find_definitions(struct batch *batch, definitions *found) {
  const char *fault = NULL;
  for (enum language it = 0; !fault && it < NO_LANGUAGE; ++it)
    if (batch->lists[it])
      fault = run_ctags(batch, it, found);
  EP_SORT(*found, by_place);
  return fault;
}
