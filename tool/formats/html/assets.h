// The files in assets/, which are built into the command as strings.

#ifndef EVERPROF_ASSETS_H
#define EVERPROF_ASSETS_H

/// Templates: see markup.h. The first is what all pages have around them.
extern const char page_html[], index_html[], source_html[], changes_html[];

extern const char tools_html[], style_css[];

/// The other two need the first. Each is several files in a row.
extern const char common_js[], index_js[], source_js[];

#endif
