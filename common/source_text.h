// What the plugin and the command must agree on about the text of a source.

#ifndef EVERPROF_COMMON_SOURCE_TEXT_H
#define EVERPROF_COMMON_SOURCE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Turns the comments of C, C++ or Rust into spaces, and if asked what is
/// inside literals too. Lines and columns stay as they are.
void ep_blank_comments(char *text, size_t size, bool and_literals);

// Both digests are stored in users' files, and must not change. Line ends and a
// byte-order mark make no difference to either. Neither is ever 0.

uint64_t ep_exact_digest(const char *text, size_t size);

/// Of the tokens on each line. A compiler cache takes sources that differ in
/// nothing else for the same.
uint64_t ep_loose_digest(const char *text, size_t size);

/// The plugin stores digests beside each list of file names in the coverage
/// mapping, as one more list that no function refers to. Its only name is this
/// text, and then numbers of 16 hexadecimal digits: the hash of the first list,
/// and both digests of each file in that. They are 0 for a file that could not
/// be read.
#define EP_DIGESTS_MARK "everprof digests "

enum { EP_DIGEST_DIGITS = 16 };

#endif
