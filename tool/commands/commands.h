// The subcommands of `everprof`. Each takes its own name as argv[0], and
// returns the exit status.

#ifndef EVERPROF_COMMANDS_COMMANDS_H
#define EVERPROF_COMMANDS_COMMANDS_H

#include "options.h"

int bolt_check_command(char **argv);
int check_command(char **argv);
int doctor_command(char **argv);
int flags_command(char **argv);
int init_command(char **argv);
int pgo_check_command(char **argv);
int repair_command(char **argv);
int report_command(char **argv);
int run_command(char **argv);
int show_command(char **argv);
int status_command(char **argv);
int where_command(char **argv);
int which_command(char **argv);

#endif
