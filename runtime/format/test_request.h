// How a program tells `everprof run` that a test begins or ends. It connects to
// a Unix socket, sends one request and shuts its side. The request is the
// header, the process's file pattern and the test's name. The reply is one
// byte, and after EP_MOVE_FIRST a pattern.

#ifndef EVERPROF_TEST_REQUEST_H
#define EVERPROF_TEST_REQUEST_H

#include "../base/base.h"

/// The socket's name, in Linux's abstract namespace.
#define EP_TEST_SOCKET_VARIABLE "EVERPROF_TEST_SOCKET"

enum { EP_TEST_REQUEST_VERSION = 1, EP_MAX_SOCKET_NAME = 64 };
enum { EP_MAX_TEST_NAME = 1 << 16 };

struct ep_test_request {
  uint64_t version;
  uint64_t process; ///< See ep_os_process_token.
  uint32_t pattern_size;
  uint32_t name_size; ///< 0 if the test ends.
};

enum ep_test_reply {
  EP_NOTED = 1,
  EP_MOVE_FIRST,    ///< Record under this pattern, and then ask again.
  EP_OTHER_PATTERN, ///< The process does not record where `run` has said.
  EP_NOT_UNDERSTOOD,
};

#endif
