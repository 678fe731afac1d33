#include "assets.h"

#define FILE_IN(name) ".incbin \"" ASSET_FOLDER "/" name "\"\n"
#define EMBED(symbol, files)                                                   \
  __asm__(".pushsection .rodata\n"                                             \
          ".globl " #symbol "\n" #symbol ":\n" files ".byte 0\n"               \
          ".popsection")

EMBED(page_html, FILE_IN("page.html"));
EMBED(index_html, FILE_IN("index.html"));
EMBED(source_html, FILE_IN("source.html"));
EMBED(changes_html, FILE_IN("changes.html"));
EMBED(tools_html, FILE_IN("tools.html"));
EMBED(style_css, FILE_IN("style.css"));
EMBED(common_js, FILE_IN("common.js"));
EMBED(index_js, FILE_IN("listing.js") FILE_IN("search.js") FILE_IN("index.js"));
EMBED(source_js, FILE_IN("place.js") FILE_IN("steps.js") FILE_IN("functions.js")
                     FILE_IN("tests.js") FILE_IN("colours.js"));
