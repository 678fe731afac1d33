// Writes XML, with an element to a line and no indentation.

#ifndef EVERPROF_FORMATS_XML_H
#define EVERPROF_FORMATS_XML_H

#include "support/basics.h"

#include <stdint.h>

#include <stdio.h>

/// It starts as zeros, but for its text.
struct xml {
  GString *text;  ///< The caller may take from it at any time.
  strings open;   ///< The elements, from the outermost.
  bool is_in_tag; ///< The innermost can still get attributes.
};

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

/// Moves the text so far to a file.
void flush_xml(struct xml *xml, FILE *to);
void free_xml(struct xml *xml);

void open_element(struct xml *xml, const char *name);
void close_element(struct xml *xml);

/// What XML cannot hold, even as a reference, becomes U+FFFD.
void put_attribute(struct xml *xml, const char *name, const char *text);
void put_number_attribute(struct xml *xml, const char *name, uint64_t number);
void put_text_element(struct xml *xml, const char *name, const char *text);

#endif
