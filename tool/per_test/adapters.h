// Switches on the adapters for test frameworks, in the programs that this one
// runs.

#ifndef EVERPROF_PER_TEST_ADAPTERS_H
#define EVERPROF_PER_TEST_ADAPTERS_H

void switch_on_adapters(void);

#endif
