// Has the linker make a TLS directory, by which the loader calls lifetime.c.
//
// This is an object of its own in the runtime's library, for the MSVC ABI. So a
// DLL that defines the symbol itself goes without the directory.

#include "windows.h"

EP_HIDDEN int everprof_without_tls;
EP_LINKER_OPTION("-include:_tls_used");
