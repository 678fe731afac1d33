#include "markup.h"

#include <inttypes.h>

void go_to_slot(struct template *template, const char *name) {
  const char *slot = strstr(template->rest, "{{");
  g_assert(slot && g_str_has_prefix(slot + 2, name));
  fwrite(template->rest, 1, (size_t)(slot - template->rest), template->to);
  template->rest = strstr(slot, "}}") + 2;
}

void finish_template(struct template *template) {
  fputs(template->rest, template->to);
}

static void put_valid(FILE *to, struct bytes text) {
  static const char *const entities[UINT8_MAX + 1] = {
      ['&'] = "&amp;", ['<'] = "&lt;", ['"'] = "&quot;"};
  for (size_t i = 0; i < text.size; ++i)
    if (entities[text.start[i]])
      fputs_unlocked(entities[text.start[i]], to);
    else
      putc_unlocked(text.start[i], to);
}

void put_bytes(FILE *to, struct bytes text) {
  const char *start = (const char *)text.start;
  g_autofree char *mended =
      !text.size || g_utf8_validate_len(start, text.size, NULL)
          ? NULL
          : g_utf8_make_valid(start, (gssize)text.size);
  put_valid(to,
            mended ? (struct bytes){(uint8_t *)mended, strlen(mended)} : text);
}

void put_text(FILE *to, const char *text) {
  put_bytes(to, (struct bytes){(const uint8_t *)text, strlen(text)});
}

void put_script_data(FILE *to, json_t *data) {
  // In a script element, entities mean nothing, but a tag could end it.
  char *text = ep_check_memory(json_dumps(data, JSON_COMPACT));
  for (const char *it = text; *it; ++it)
    if (*it == '<')
      fputs("\\u003c", to);
    else
      putc_unlocked(*it, to);
  free(text);
  json_decref(data);
}

void put_count(FILE *to, uint64_t count) {
  if (count == UNCOUNTED) {
    fputs("ran", to);
    return;
  }
  if (count < 1000000) {
    fprintf(to, "%" PRIu64, count);
    return;
  }
  const char *unit = "MGTPE";
  uint64_t tenths = count / 100000;
  for (; tenths >= 10000; tenths /= 1000)
    ++unit;
  fprintf(to, "<span title=\"%" PRIu64 "\">%" PRIu64 ".%" PRIu64 "%c</span>",
          count, tenths / 10, tenths % 10, *unit);
}

void put_notice(FILE *to, const char *text) {
  if (!text)
    return;
  fputs("<p class=\"notice\">", to);
  put_text(to, text);
  fputs("</p>\n", to);
}

void put_total(FILE *to, const char *name, struct ratio ratio) {
  fprintf(to,
          "<div><dt>%s</dt><dd><b>%s</b> <small>%" PRIu64 "/%" PRIu64
          "</small></dd></div>",
          name, percentage(ratio), ratio.hit, ratio.found);
}

void put_totals(FILE *to, const struct model *model,
                const struct totals *totals, struct ratio patch) {
  fputs("<dl class=\"totals\">", to);
  for (enum measure it = 0; it <= REGIONS; ++it)
    if (is_shown(model, it))
      put_total(to, measure_names[it], totals->of[it]);
  if (patch.found)
    put_total(to, "Changed lines", patch);
  fputs("</dl>", to);
}
