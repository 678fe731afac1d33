// The options that `run`, `report`, `which`, `where` and `show` share. They
// come from the command line, or else from everprof.ini.

#ifndef EVERPROF_COMMANDS_REPORT_OPTIONS_H
#define EVERPROF_COMMANDS_REPORT_OPTIONS_H

#include "formats/filters.h"
#include "options.h"
#include "report/request.h"

/// Tells `run --test` the folder of the `run` that it is under.
#define RUN_VARIABLE "EVERPROF_RUN_DIR"

enum command { RUN = 1, REPORT = 2, WHICH = 4, SHOW = 8, WHERE = 16 };

struct report_options {
  struct request request;   ///< Without its inputs.
  strings arguments;        ///< A null follows the last.
  bool is_report_asked_for; ///< By the command line, and not only by the file.
  bool ignores_on_command_line;
  bool is_per_test, lists_all;
  enum format format;
  enum filter filter;
};

struct report_options read_report_options(char **argv,
                                          const struct usage *usage,
                                          enum command command);

#endif
