#include "stacks.h"

#include "support/files.h"
#include "support/json.h"
#include "support/terminal.h"
#include "support/text.h"

#include <inttypes.h>

/// Null if the source is not there as it was built. The caller frees it.
static char *text_of_frame(struct text_cache *cache,
                           const struct frame *frame) {
  const struct text *text = frame->file && !frame->file->has_changed
                                ? borrow_text(cache, frame->file->path)
                                : NULL;
  return text && !text->fault ? text_of(trimmed(line_of(text, frame->line)))
                              : NULL;
}

static void show_frame(struct text_cache *cache, const struct frame *frame,
                       size_t number) {
  enum { MOST_TEXT = 160 };
  g_autofree char *text = text_of_frame(cache, frame);
  g_autofree char *depth =
      frame->depth > 1 ? g_strdup_printf(" (%" PRIu64 " deep)", frame->depth)
                       : g_strdup("");
  say("#%-2zu%s %s:%u in %s%s", number, frame->is_doubtful ? "?" : "",
      frame->file ? shortened(frame->file->path) : "?", frame->line,
      frame->function, depth);
  if (text && *text)
    say("      %.*s", MOST_TEXT, g_strdelimit(text, "\t", ' '));
}

bool show_stacks(const struct stops *stops, size_t most_frames) {
  struct text_cache cache = {0};
  size_t shown = 0;
  bool has_doubt = false, is_cut = false;
  EP_FOR_EACH (it, stops->list)
    for (size_t i = 0; i < it->stacks.count && !is_cut; ++i) {
      const struct stack *stack = &it->stacks.items[i];
      if ((is_cut = shown == most_frames))
        break;
      if (shown)
        say("%s", "");
      if (!i && (it->test || shown))
        say("%s%s:", it->test ? "In " : "Outside any test",
            it->test ? it->test : "");
      if (stack->count > 1)
        say("%" PRIu64 " times:", stack->count);
      for (size_t j = 0; j < stack->frames.count; ++j, ++shown) {
        if ((is_cut = shown == most_frames))
          break;
        show_frame(&cache, &stack->frames.items[j], j);
        has_doubt |= stack->frames.items[j].is_doubtful;
      }
    }
  if (has_doubt)
    say("%s", ""), say("A call with a ? may have been left by an exception, "
                       "longjmp or exit.");
  return is_cut;
}

static void put_frame(struct text_cache *cache, const struct frame *frame) {
  g_autofree char *text = text_of_frame(cache, frame);
  open_json(NULL, '{');
  put_json_text("file", frame->file ? frame->file->path : NULL);
  put_json_count("line", frame->line);
  put_json_text("function", frame->function);
  put_json_text("module", frame->module);
  put_json_text("text", text);
  put_json_count("depth", frame->depth);
  put_json_bool("may_be_left", frame->is_doubtful);
  close_json('}');
}

void write_stacks_as_json(const struct stops *stops) {
  struct text_cache cache = {0};
  uint64_t left = 0;
  open_json(NULL, '{');
  open_json("stacks", '[');
  EP_FOR_EACH (it, stops->list) {
    left += it->left_calls;
    for (size_t i = 0; i < it->stacks.count; ++i) {
      const struct stack *stack = &it->stacks.items[i];
      open_json(NULL, '{');
      put_json_text("test", it->test);
      put_json_bool("running", it->is_running);
      put_json_count("count", stack->count);
      open_json("frames", '[');
      for (size_t j = 0; j < stack->frames.count; ++j)
        put_frame(&cache, &stack->frames.items[j]);
      close_json(']');
      close_json('}');
    }
  }
  close_json(']');
  put_json_count("left_calls", left);
  close_json('}');
}
