#include "named_source.h"

#include "support/files.h"

const struct source *find_named(const struct model *model,
                                const struct paths *paths, const char *name) {
  const struct source *found =
      source_for(model, find_source(paths, absolute(name)));
  if (!found)
    found = source_for(
        model, find_source(paths, g_strdup_printf("%s/%s", paths->root, name)));
  if (found)
    return found;
  const char *ending = g_strdup_printf("/%s", name);
  for (size_t i = 0; i < model->sources.count; ++i) {
    const struct source *it = &model->sources.items[i];
    if (!g_str_has_suffix(it->path, ending))
      continue;
    if (found)
      fail("'%s' could be '%s' or '%s'; give more of its path", name,
           found->file->name, it->file->name);
    found = it;
  }
  if (!found)
    fail("no module has code from '%s'; 'everprof report --files' lists the "
         "sources",
         name);
  return found;
}
