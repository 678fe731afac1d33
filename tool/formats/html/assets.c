#include "assets.h"

#define EMBED(symbol, file)                                                    \
  __asm__(".pushsection .rodata\n"                                             \
          ".globl " #symbol "\n" #symbol ":\n"                                 \
          ".incbin \"" ASSET_FOLDER "/" file "\"\n"                            \
          ".byte 0\n"                                                          \
          ".popsection")

EMBED(page_html, "page.html");
EMBED(index_html, "index.html");
EMBED(source_html, "source.html");
EMBED(style_css, "style.css");
EMBED(index_js, "index.js");
EMBED(source_js, "source.js");
