// What drive.c shares with the part for each system.

#ifndef DRIVE_H
#define DRIVE_H

extern char **next;       ///< The next argument.
extern char folder[4096]; ///< Where the libraries are.

int drive(char **argv);
_Noreturn void give_up(const char *what);
const char *word(void);
long number(void);
void **handle_of(const char *name);

static inline void require(int condition, const char *what) {
  if (!condition)
    give_up(what);
}

struct command {
  const char *name;
  void (*run)(void);
};

#define COMMAND(name) {#name, do_##name}

// Each system has these. The table ends in zeros.
extern const struct command system_commands[];
void *open_library(const char *name);
void close_library(void *library);
void (*find_function(void *library, const char *name))(void);

#endif
