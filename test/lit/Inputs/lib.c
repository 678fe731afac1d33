// A library with one function, whose name is the macro NAME.

static volatile int sink;

void NAME(void) { sink = 1; }
