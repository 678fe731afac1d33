#ifndef EVERPROF_HTML_OLD_PAGES_H
#define EVERPROF_HTML_OLD_PAGES_H

#include <glib.h>

/// Removes the pages of sources that any everprof has written in the folder,
/// but for those in the set `places`. One may have the text of a source that is
/// now left out.
void remove_old_pages(const char *folder, GHashTable *places);

#endif
