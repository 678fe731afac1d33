// Runs a command as if its caller had run it directly, and outlives it.

#ifndef EVERPROF_SUPERVISOR_H
#define EVERPROF_SUPERVISOR_H

/// Call it first. If SIGCHLD is ignored, the status of a child is lost.
void heed_children(void);

/// Passes on each signal that the command has not had too, and kills it if this
/// process dies. Returns how it has ended, as waitpid says it; or exits as a
/// shell would, if it cannot be run.
int supervise(char **command);

#endif
