#include "pattern.h"

enum { MAX_BUILD_ID_BYTES = 20 };

struct specifier {
  char letter;   ///< One of "pthbcm", or 0 for an unknown specifier.
  uint64_t pool; ///< The N of %Nm, or more than UINT32_MAX if it overflows.
  size_t length;
};

/// `at` points to a percent sign.
static struct specifier parse_specifier(const char *at) {
  if (at[1] && strchr("pthbc", at[1]))
    return (struct specifier){at[1], 0, 2};
  uint64_t pool = 0;
  size_t end = 1;
  for (; at[end] >= '0' && at[end] <= '9'; ++end)
    if (pool <= UINT32_MAX)
      pool = pool * 10 + (uint64_t)(at[end] - '0');
  if (at[end] == 'm')
    return (struct specifier){'m', pool ? pool : 1, end + 1};
  return (struct specifier){0, 0, at[1] ? 2 : 1};
}

static unsigned count_specifiers(const char *pattern, const char *letters) {
  unsigned count = 0;
  while ((pattern = strchr(pattern, '%'))) {
    struct specifier specifier = parse_specifier(pattern);
    count += specifier.letter && strchr(letters, specifier.letter);
    pattern += specifier.length;
  }
  return count;
}

bool ep_pattern_has_pid(const char *pattern) {
  return count_specifiers(pattern, "p");
}

static const char *expand_specifier(struct specifier specifier,
                                    const struct ep_pattern_values *values,
                                    struct ep_text *path) {
  switch (specifier.letter) {
  case 'p':
    ep_text_decimal(path, values->pid);
    break;
  case 'h':
    ep_text_add(path, values->host);
    break;
  case 't':
    if (!*values->temporary)
      return "it has %t but TMPDIR is not set; set TMPDIR";
    ep_text_format(path, "%s/", values->temporary);
    break;
  case 'b':
    if (!values->build_id.size)
      return "it has %b but the module has no build ID; link with "
             "-Wl,--build-id";
    ep_text_hex(path, values->build_id.start,
                ep_min(values->build_id.size, MAX_BUILD_ID_BYTES));
    break;
  case 'm':
    if (specifier.pool > UINT32_MAX)
      return "the N of %Nm is too large; use a smaller pool";
    ep_text_decimal(path, values->identity);
    ep_text_format(path, "_%u", (unsigned)(values->pid % specifier.pool));
    break;
  default: // %c, since recording is always continuous, and unknown specifiers.
    break;
  }
  return NULL;
}

static void make_absolute(struct ep_text *path, const char *folder) {
  size_t length = strlen(folder);
  if (ep_is_absolute(path->chars) || !length)
    return;
  size_t prefix = length + !ep_is_separator(folder[length - 1]);
  path->cut |= prefix >= path->capacity - path->length;
  if (path->cut)
    return;
  memmove(path->chars + prefix, path->chars, path->length + 1);
  path->chars[prefix - 1] = '/';
  memmove(path->chars, folder, length);
  path->length += prefix;
}

const char *ep_pattern_expand(const char *pattern,
                              const struct ep_pattern_values *values,
                              struct ep_text *path, bool *merges) {
  unsigned pools = count_specifiers(pattern, "m");
  if (pools > 1)
    return "it has %m more than once; keep one";
  if (count_specifiers(pattern, "c") > 1)
    return "it has %c more than once; keep one, or none";
  *merges = pools;

  // A name with no known specifier keeps its percent signs.
  bool literal = !count_specifiers(pattern, "pthbcm");
  while (*pattern) {
    if (literal || *pattern != '%') {
      ep_text_append(path, pattern++, 1);
      continue;
    }
    struct specifier specifier = parse_specifier(pattern);
    const char *fault = expand_specifier(specifier, values, path);
    if (fault)
      return fault;
    pattern += specifier.length;
  }
  make_absolute(path, values->folder);
  return path->cut ? "the path is too long; shorten it" : NULL;
}
