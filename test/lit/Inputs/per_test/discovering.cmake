cmake_minimum_required(VERSION 4.4)
project(discovering C)
enable_testing()
file(WRITE lister.c [[#include <stdio.h>
int main(int count, char **words) {
  if (*words[3] == '-')
    return puts("test one\ntest two") < 0;
  for (int i = 1; i < count; ++i)
    printf("<%s>", words[i]);
}
]])
add_executable(lister lister.c)
discover_tests(COMMAND lister "a\\1;b" "" DISCOVERY_ARGS --list DISCOVERY_MATCH "^test ([a-z]+)$"
  TEST_NAME "found.\\1" TEST_ARGS run "\\1" "" TEST_PROPERTIES LABELS "\\1")
