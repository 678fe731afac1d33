#include "encoding.h"
#include "evaluate.h"

uint32_t ep_refuse(struct ep_reader *self, const char *fault) {
  if (!self->fault)
    self->fault = fault;
  self->at = self->end;
  return 0;
}

uint32_t ep_read_field(struct ep_reader *self) {
  uint64_t number = ep_read_leb128(&self->at, self->end);
  if (number <= UINT32_MAX)
    return (uint32_t)number;
  return ep_refuse(self, number == UINT64_MAX && self->at == self->end
                             ? "it is cut short"
                             : "a number has more than 32 bits");
}

/// Each item of a list takes at least a byte.
static uint32_t read_length(struct ep_reader *self) {
  uint32_t length = ep_read_field(self);
  return length <= self->end - self->at ? length
                                        : ep_refuse(self, "it is cut short");
}

static struct ep_count to_count(struct ep_reader *self, uint32_t number) {
  struct ep_count count = {number % (1 << EP_COUNT_KIND_BITS),
                           number >> EP_COUNT_KIND_BITS};
  if (ep_is_expression(count) && count.index >= self->expressions)
    ep_refuse(self, "a count uses an expression that is not there");
  return count;
}

struct ep_count ep_read_count(struct ep_reader *self) {
  return to_count(self, ep_read_field(self));
}

static void read_header(struct ep_reader *self, struct ep_region *region,
                        size_t files) {
  uint32_t header = ep_read_field(self), rest = header >> EP_HEADER_BITS;
  struct ep_count count = to_count(self, header);
  if (count.kind != EP_ZERO) {
    region->count = count;
  } else if (header & EP_EXPANSION_FLAG) {
    region->kind = EP_EXPANSION;
    region->expanded_file = rest;
    if (rest >= files)
      ep_refuse(self, "an expansion leads to a file that is not there");
  } else if (rest == EP_EXPANSION || rest == EP_GAP || rest > EP_MCDC_BRANCH) {
    ep_refuse(self, "a region is of an unknown kind");
  } else {
    region->kind = rest;
  }
  if (ep_is_branch(region)) {
    region->count = ep_read_count(self);
    region->false_count = ep_read_count(self);
  }
  for (unsigned i = 0; i < ep_mcdc_fields(region->kind); ++i)
    region->mcdc[i] = ep_read_field(self);
}

static uint32_t read_line(struct ep_reader *self, uint32_t since) {
  uint32_t lines = ep_read_field(self);
  return lines <= UINT32_MAX - since
             ? since + lines
             : ep_refuse(self, "a line number has more than 32 bits");
}

static void read_place(struct ep_reader *self, struct ep_region *region,
                       uint32_t last_line) {
  region->start.line = read_line(self, last_line);
  region->start.column = ep_read_field(self);
  region->end.line = read_line(self, region->start.line);
  region->end.column = ep_read_field(self);
  if (!(region->end.column & EP_GAP_FLAG))
    return;
  if (region->kind != EP_CODE)
    ep_refuse(self, "a region is of two kinds");
  region->kind = EP_GAP;
  region->end.column &= ~EP_GAP_FLAG;
}

static void read_regions(struct ep_reader *self, struct ep_mapping *mapping,
                         uint32_t file) {
  uint32_t last_line = 0;
  for (uint32_t left = read_length(self); left && !self->fault; --left) {
    struct ep_region region = {.file = file};
    read_header(self, &region, mapping->files.count);
    read_place(self, &region, last_line);
    last_line = region.start.line;
    EP_APPEND(mapping->regions, region);
  }
}

const char *ep_decode_mapping(const uint8_t *bytes, size_t size,
                              struct ep_mapping *mapping) {
  struct ep_reader self = {.at = bytes, .end = bytes + size};
  *mapping = (struct ep_mapping){0};
  for (uint32_t left = read_length(&self); left; --left)
    EP_APPEND(mapping->files, ep_read_field(&self));

  self.expressions = read_length(&self);
  for (uint32_t i = 0; i < self.expressions; ++i) {
    struct ep_expression expression;
    expression.left = ep_read_count(&self);
    expression.right = ep_read_count(&self);
    EP_APPEND(mapping->expressions, expression);
  }

  for (uint32_t file = 0; file < mapping->files.count; ++file)
    read_regions(&self, mapping, file);
  while (self.at < self.end)
    EP_APPEND(mapping->trailer, *self.at++);
  if (self.fault)
    return self.fault;

  struct ep_evaluation evaluation;
  bool is_sound = ep_evaluate(mapping, NULL, 0, &evaluation);
  ep_free_evaluation(&evaluation);
  return is_sound ? NULL : "an expression depends on itself";
}

void ep_free_mapping(struct ep_mapping *mapping) {
  free(mapping->files.items);
  free(mapping->expressions.items);
  free(mapping->regions.items);
  free(mapping->trailer.items);
}
