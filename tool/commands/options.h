// A command's options. One table serves the command line, --help and
// everprof.ini.

#ifndef EVERPROF_COMMANDS_OPTIONS_H
#define EVERPROF_COMMANDS_OPTIONS_H

#include "support/basics.h"

/// One use of an option.
struct setting {
  const char *name, *value; ///< A switch by itself has the value "yes".
  /// What a message calls it, such as "--html" or "everprof.ini:3: html".
  const char *origin;
  /// The folder that relative paths start from: empty, or with a slash.
  const char *folder;
  uint32_t line; ///< 0 on the command line.
};

typedef EP_LIST(struct setting) settings;

struct option {
  const char *name;
  /// What --help calls its value, such as "FILE". Null for a switch.
  const char *argument;
  const char *help;
  void (*apply)(const struct option *option, const struct setting *setting);
  void *target;    ///< For `apply` to set.
  unsigned traits; ///< For the table's owner.
  char letter;
};

struct usage {
  const char *arguments; ///< What follows the options, as --help shows it.
  const char *summary, *examples;
  /// The first argument is a command, and the options after it are its own.
  bool takes_command;
};

struct command_line {
  settings settings;
  strings arguments; ///< A null follows the last.
};

/// Applies the options in `argv`, whose first word is the command's name. The
/// table ends with zeros. Exits after a mistake, and after --help.
struct command_line parse_options(char **argv, const struct usage *usage,
                                  const struct option *options);

/// Fails, saying that the option cannot have that value.
_Noreturn void refuse(const struct setting *setting, const char *remedy);

// For `apply`. Each comment gives the type of the target.

/// bool
void set_switch(const struct option *option, const struct setting *setting);
/// const char *
void set_text(const struct option *option, const struct setting *setting);
/// strings
void add_text(const struct option *option, const struct setting *setting);
/// An enum, whose names are listed in the option's argument, as in "text|json".
void set_choice(const struct option *option, const struct setting *setting);

enum format { FORMAT_TEXT, FORMAT_JSON };

#define FORMAT_OPTION(format)                                                  \
  {"format", "text|json", "for people or for programs", set_choice,            \
   .target = (format)}

#endif
