// Writes where programs have stopped: as stacks on the index, and under their
// lines.

#include "site.h"

#include "support/terminal.h"

static int by_place(const void *left, const void *right) {
  const struct frame *a = ((const struct stop_mark *)left)->frame,
                     *b = ((const struct stop_mark *)right)->frame;
  return a->file != b->file ? EP_COMPARE(a->file->number, b->file->number)
                            : EP_COMPARE(a->line, b->line);
}

void sort_stops(struct site *site) {
  for (size_t i = 0; site->stops && i < site->stops->list.count; ++i) {
    const struct stop *stop = &site->stops->list.items[i];
    EP_FOR_EACH (it, stop->stacks)
      for (size_t j = 0; j < it->frames.count; ++j)
        if (it->frames.items[j].file && !it->frames.items[j].is_doubtful)
          EP_APPEND(site->marks,
                    (struct stop_mark){&it->frames.items[j], stop,
                                       !j && !it->is_in_pointer_call});
  }
  EP_SORT(site->marks, by_place);
}

void put_stop_notes(const struct source_page *page, uint32_t line) {
  enum { MOST_TESTS = 5 };
  const struct site *site = page->site;
  struct stop_mark key = {
      .frame = &(struct frame){page->source->file, .line = line}};
  size_t first = ep_lower_bound(&key, site->marks.items, site->marks.count,
                                sizeof key, by_place),
         end = first, named = 0;
  bool is_innermost = false;
  while (end < site->marks.count && !by_place(&key, &site->marks.items[end]))
    is_innermost |= site->marks.items[end++].is_innermost;
  if (first == end)
    return;
  fprintf(page->to, "<div class=\"note stop\">%s",
          is_innermost ? "A program stopped in this call"
                       : "This call led to where a program stopped");
  for (size_t i = first; i < end; ++i) {
    const struct stop *stop = site->marks.items[i].stop;
    if (stop->test && (i == first || stop != site->marks.items[i - 1].stop) &&
        ++named <= MOST_TESTS) {
      fputs(named == 1 ? ", in " : ", ", page->to);
      put_text(page->to, stop->test);
    }
  }
  fputs(named > MOST_TESTS ? ", …</div>\n" : "</div>\n", page->to);
}

static void put_frame(FILE *to, const struct site *site,
                      const struct frame *frame) {
  const struct source *source = source_for(site->model, frame->file);
  fputs(source ? "<li><a href=\"" : "<li>", to);
  if (source) {
    put_address(to, site, source, frame->line);
    fputs("\">", to);
  }
  put_text(to, frame->file ? frame->file->name : "?");
  fprintf(to, ":%u%s in <code>", frame->line, source ? "</a>" : "");
  put_text(to, frame->function);
  fprintf(to, "</code>%s\n",
          frame->is_doubtful ? " <small>or it was left</small>" : "");
}

void put_stops(FILE *to, const struct site *site) {
  enum { MOST_STACKS = 100 };
  if (!site->marks.count)
    return;
  fputs("<details id=\"stops\"><summary>Where programs stopped</summary>\n",
        to);
  size_t count = 0;
  EP_FOR_EACH (it, site->stops->list)
    for (size_t i = 0; i < it->stacks.count; ++i) {
      const struct stack *stack = &it->stacks.items[i];
      if (stack->frames.items->is_doubtful || ++count > MOST_STACKS)
        continue;
      if (!i) {
        fputs("<h3>", to);
        put_text(to, it->test ? it->test : "Outside any test");
        fputs("</h3>", to);
      }
      fputs("<ol start=\"0\">\n", to);
      for (size_t j = 0; j < stack->frames.count; ++j)
        put_frame(to, site, &stack->frames.items[j]);
      fputs("</ol>\n", to);
    }
  if (count > MOST_STACKS)
    fprintf(to, "<p><code>everprof where</code> lists %zu more.</p>\n",
            count - MOST_STACKS);
  fputs("</details>\n", to);
}
