// SonarQube's generic format for test coverage.

#include "formats.h"

#include "branch_lines.h"
#include "support/scratch.h"
#include "xml.h"

static void put_file(struct xml *xml, const struct source *source) {
  struct ratio *branches = branches_by_line(source);
  open_element(xml, "file");
  put_attribute(xml, "path", source->file->name);
  for (size_t i = 0; i < source->lines.count; ++i) {
    open_element(xml, "lineToCover");
    put_number_attribute(xml, "lineNumber", source->lines.items[i].number);
    put_attribute(xml, "covered",
                  source->lines.items[i].count ? "true" : "false");
    if (branches[i].found) {
      put_number_attribute(xml, "branchesToCover", branches[i].found);
      put_number_attribute(xml, "coveredBranches", branches[i].hit);
    }
    close_element(xml);
  }
  close_element(xml);
  free(branches);
}

void write_sonarqube(const struct model *model, const char *path) {
  struct output_file file = create_output(path);
  struct xml xml = {.text = g_string_new(XML_DECLARATION)};
  open_element(&xml, "coverage");
  put_number_attribute(&xml, "version", 1);
  for (size_t i = 0; i < model->sources.count; ++i) {
    show_writing(&file, "Writing for SonarQube", i, model->sources.count);
    put_file(&xml, &model->sources.items[i]);
    flush_xml(&xml, file.stream);
  }
  close_element(&xml);
  flush_xml(&xml, file.stream);
  commit_output(&file);
  free_xml(&xml);
}
