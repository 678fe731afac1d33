#include "conditions.h"

#include "support/files.h"

#define LOGICAL_OPERATORS "&& || and or"

/// A word, a run of the characters that make binary operators, or else one
/// character. Beyond either end of the text, it is empty.
typedef struct bytes token;

static int class_of(uint8_t c) {
  return g_ascii_isalnum(c) || c == '_' || c > 127 ? 1
         : c && strchr("&|=<>+-*/%^.", c)          ? 2
                                                   : 0;
}

static bool is_blank(uint8_t c) { return g_ascii_isspace(c) || c == '\\'; }

static token token_from(const struct text *code, const uint8_t *at) {
  const uint8_t *end = code->file.start + code->file.size;
  while (at < end && is_blank(*at))
    ++at;
  const uint8_t *next = at + (at < end);
  while (next < end && class_of(*at) && class_of(*next) == class_of(*at))
    ++next;
  return (token){at, (size_t)(next - at)};
}

static token after(const struct text *code, token it) {
  return token_from(code, it.start + it.size);
}

static token before(const struct text *code, token it) {
  const uint8_t *start = code->file.start, *end = it.start;
  while (end > start && is_blank(end[-1]))
    --end;
  const uint8_t *at = end - (end > start);
  while (at > start && class_of(*at) && class_of(at[-1]) == class_of(*at))
    --at;
  return (token){at, (size_t)(end - at)};
}

static token token_at(const struct text *code, struct ep_position position) {
  const uint8_t *at =
      part_of_line(code, position.line, position.column, END_OF_LINE).start;
  return token_from(code, at ? at : code->file.start + code->file.size);
}

/// `choices` have spaces between them.
static bool is(token it, const char *choices) {
  for (size_t size; *choices; choices += size + (choices[size] == ' '))
    if ((size = strcspn(choices, " ")) == it.size &&
        !memcmp(choices, it.start, size))
      return true;
  return false;
}

/// Returns the token after a name and its arguments.
static token skip_use(const struct text *code, token name, bool *has_branch) {
  token it = after(code, name);
  for (size_t depth = 0; it.size && (depth || is(it, "("));
       it = after(code, it)) {
    depth += is(it, "(") - is(it, ")");
    *has_branch |= is(it, "if while for switch ?");
  }
  return it;
}

static token skip_closing(const struct text *code, token it) {
  while (is(it, ")"))
    it = after(code, it);
  return it;
}

/// Whether `semicolon` ends the first part of a `for`.
static bool is_in_for(const struct text *code, token semicolon) {
  size_t depth = 1;
  token it = before(code, semicolon);
  for (; it.size && depth && !is(it, "; { }"); it = before(code, it))
    depth += is(it, ")") - is(it, "(");
  return !depth && is(it, "for if");
}

bool is_used_as_condition(const struct text *code, struct ep_position use) {
  token name = token_at(code, use), left = before(code, name);
  token right = skip_use(code, name, &(bool){false});
  while (is(left, "( ! not"))
    left = before(code, left);
  bool is_operand = is(left, "== != < > <= >= + - * / % ^ & | << >> . -> ~") ||
                    !is(right, ") ; , : ? " LOGICAL_OPERATORS);
  return !is_operand &&
         (is(left, "if constexpr while switch " LOGICAL_OPERATORS) ||
          is(skip_closing(code, right), "? " LOGICAL_OPERATORS) ||
          (is(left, ";") && is_in_for(code, left)));
}

bool has_branch_in_arguments(const struct text *code, struct ep_position use) {
  bool has_branch = false;
  skip_use(code, token_at(code, use), &has_branch);
  return has_branch;
}

bool is_one_word(const struct text *code, struct range range) {
  token it = token_at(code, range.start);
  return range.start.line == range.end.line &&
         it.size == range.end.column - range.start.column;
}

bool precedes_logical_operator(const struct text *code,
                               struct ep_position end) {
  return is(skip_closing(code, token_at(code, end)), LOGICAL_OPERATORS);
}

struct bytes text_of_use(const struct text *code, const struct text *text,
                         struct ep_position use) {
  token name = token_at(code, use);
  token last = before(code, skip_use(code, name, &(bool){false}));
  return part_of(text->file, (size_t)(name.start - code->file.start),
                 name.size ? (size_t)(last.start + last.size - name.start) : 0);
}

/// Follows the blocks of a text, and notes the switch that each is in.
struct block_walk {
  const struct text *code;
  uint32_t line;    ///< That has been passed.
  uint32_t heading; ///< The line of a `switch` whose block has not begun, or 0.
  EP_LIST(uint32_t) switches;
};

/// The line of the innermost switch, or 0.
static uint32_t switch_of(const struct block_walk *self) {
  return self->heading || !self->switches.count
             ? self->heading
             : self->switches.items[self->switches.count - 1];
}

/// Returns switch_of at `end`.
static uint32_t walk_to(struct block_walk *self, token *at, token end) {
  for (; at->size && at->start < end.start; *at = after(self->code, *at)) {
    if (is(*at, "switch")) {
      while (self->line < self->code->lines.count &&
             self->code->lines.items[self->line].start <= at->start)
        ++self->line;
      self->heading = self->line;
    } else if (*at->start == '{') {
      uint32_t line = switch_of(self);
      EP_APPEND(self->switches, line);
      self->heading = 0;
    } else if (*at->start == '}' && self->switches.count) {
      --self->switches.count;
    }
  }
  return switch_of(self);
}

static bool has_switch(const char *path) {
  struct bytes file;
  if (map_or_copy_file(path, &file))
    return false;
  bool has = memmem(file.start, file.size, "switch", strlen("switch"));
  free_mapped_or_copied(file);
  return has;
}

void move_cases_to_switches(const struct source *source, uint32_t *lines) {
  if (!has_switch(source->path))
    return;
  struct text code = read_bare_code(source->path);
  struct block_walk walk = {.code = &code};
  token at = token_from(&code, code.file.start);
  for (size_t i = 0; !code.fault && i < source->branches.count; ++i) {
    token label = token_at(&code, source->branches.items[i].range.start);
    uint32_t line = is(label, "case default") ? walk_to(&walk, &at, label) : 0;
    lines[i] = line ? line : lines[i];
  }
  free(walk.switches.items);
  free_text(&code);
}
