// everprof bolt-check: finds BOLT's stubs that overwrite a live x16.

#include "commands.h"

#include "diagnose/bolt/instruction.h"
#include "diagnose/bolt/liveness.h"
#include "support/json.h"
#include "support/terminal.h"

#include <elf.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <string.h>

static const struct usage usage = {
    .arguments = "BINARY",
    .summary =
        "On AArch64, BOLT joins the parts of a split function with stubs that\n"
        "overwrite x16, even where it holds a value. This finds those stubs,\n"
        "and prints the --skip-funcs that avoids them. Stubs that it cannot\n"
        "decide are listed apart. The status is 1 if a stub overwrites a live\n"
        "x16, 2 if the file cannot be read, and otherwise 0.",
    .examples = "  everprof bolt-check server.bolt"};

#define NOP UINT32_C(0xd503201f)

struct request {
  const char *path;
  bool json;
  int status;
};

/// The stubs of one liveness.
struct findings {
  size_t count;
  strings patterns; ///< One for each function.
  void *functions;
};

static int by_address(const void *a, const void *b) {
  return (a > b) - (a < b);
}

/// BOLT takes regular expressions, and adds to the name of a local function.
static const char *pattern_for(const struct function *function) {
  return g_strdup_printf("%s%s", escape(function->name, "$()*+?[\\]^{|}"),
                         function->is_local ? "/.*" : "");
}

static struct findings show_stubs(const struct code *code, stubs stubs,
                                  const enum liveness *answers,
                                  enum liveness wanted, bool json) {
  struct findings findings = {0};
  for (size_t i = 0; i < stubs.count; ++i) {
    if (answers[i] != wanted)
      continue;
    const struct stub *stub = &stubs.items[i];
    uint32_t target = index_of(code, stub->target);
    const struct fragment *fragment =
        fragment_at(code, target == NOWHERE ? stub->start : target);
    const struct function *function = fragment ? fragment->function : NULL;
    if (function && !tfind(function, &findings.functions, by_address)) {
      tsearch(function, &findings.functions, by_address);
      EP_APPEND(findings.patterns, pattern_for(function));
    }

    if (!findings.count++ && !json)
      say(wanted == X16_LIVE ? "These stubs overwrite x16 while it is live:"
                             : "These stubs are undecided, since what follows "
                               "them cannot all be traced:");
    if (json) {
      open_json(NULL, '{');
      put_json_text("function", function ? function->name : NULL);
      put_json_count("stub", address_of(code, stub->start));
      put_json_count("target", stub->target);
      close_json('}');
    } else {
      say("  %s: from 0x%" PRIx64 " to 0x%" PRIx64,
          function ? function->name : "(no symbol)",
          address_of(code, stub->start), stub->target);
    }
  }
  return findings;
}

/// Null if there is no function to skip.
static const char *skip_option(strings patterns) {
  char *option = NULL;
  size_t size;
  FILE *text = patterns.count ? open_memstream(&option, &size) : NULL;
  for (size_t i = 0; text && i < patterns.count; ++i)
    fprintf(text, "%s%s", i ? "," : "--skip-funcs=", patterns.items[i]);
  if (text)
    fclose(text);
  return option;
}

static size_t show_group(const struct code *code, stubs stubs,
                         const enum liveness *answers, enum liveness wanted,
                         bool json) {
  bool live = wanted == X16_LIVE;
  if (json)
    open_json(live ? "clobbers" : "undecided", '[');
  struct findings findings = show_stubs(code, stubs, answers, wanted, json);
  const char *option = skip_option(findings.patterns);
  if (json) {
    close_json(']');
    put_json_text(live ? "skip_funcs" : "skip_undecided_funcs", option);
  } else if (option) {
    say(live ? "Build with --bolt-safe, or run BOLT again with this, and then "
               "check again:"
             : "To be sure, skip these too:");
    char *quoted = (char *)escape(option, SHELL_SPECIALS);
    make_printable(quoted);
    printf("  %s\n", quoted);
  } else if (findings.count) {
    say("The binary is stripped; check a copy that is not, to learn the "
        "functions.");
  }
  return findings.count;
}

static void check_stubs(const struct object *object, void *argument) {
  struct request *request = argument;
  bool is_aarch64 = read_linkage(object->file).machine == EM_AARCH64;
  struct code code = {0};
  request->status = EXIT_USAGE;
  if (is_aarch64 &&
      (decode(NOP).flow == FLOW_UNKNOWN || !read_code(object, &code)))
    return;
  stubs stubs = find_stubs(&code);
  const enum liveness *answers = find_liveness(&code, stubs);

  if (request->json) {
    open_json(NULL, '{');
    put_json_text("path", request->path);
    put_json_count("stubs", stubs.count);
  }
  size_t live = show_group(&code, stubs, answers, X16_LIVE, request->json);
  size_t undecided =
      show_group(&code, stubs, answers, X16_UNDECIDED, request->json);
  if (request->json)
    close_json('}');
  else if (!is_aarch64)
    say("%s: it is not for AArch64, so it has no such stubs", request->path);
  else
    say("%s: %zu stub%s: %zu unsafe, %zu undecided%s", request->path,
        stubs.count, plural(stubs.count), live, undecided,
        find_section(object, ".note.bolt_info")
            ? ""
            : "; BOLT has not rewritten it, so check BOLT's output too");
  if (!fflush(stdout))
    request->status = live ? EXIT_FINDINGS : 0;
}

int bolt_check_command(char **argv) {
  enum format format = FORMAT_TEXT;
  const struct option options[] = {FORMAT_OPTION(&format), {0}};
  strings arguments = parse_options(argv, &usage, options).arguments;
  if (arguments.count != 1)
    fail("name one binary; see 'everprof bolt-check --help'");
  struct request request = {.path = *arguments.items,
                            .json = format == FORMAT_JSON};
  struct bytes file;
  const char *fault = map_file(request.path, &file);
  if (!fault && container_of(file) != ELF_LINKED)
    fault = "it is not a 64-bit ELF executable or library";
  if (!fault)
    fault = study_object(file, check_stubs, &request, sizeof request);
  if (fault)
    fail("cannot read '%s': %s", request.path, fault);
  if (request.status == EXIT_USAGE)
    fail("cannot check '%s': it is cut short, the output cannot be written, or "
         "this LLVM lacks the AArch64 target",
         request.path);
  return request.status;
}
