#ifndef CORE_H
#define CORE_H

#ifdef __cplusplus
extern "C" {
#endif

/// Takes a text, and returns a number about it.
typedef int (*core_step)(const char *text);

int core_is_letter(char c);

/// Finds a step in what dlopen has returned, or says why not and returns null.
core_step core_find_step(void *library, const char *name);

#ifdef __cplusplus
}
#endif

#endif
