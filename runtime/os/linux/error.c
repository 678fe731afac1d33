// From Linux's error numbers to the runtime's.

#include "linux.h"

ep_error ep_linux_error(int number) {
  switch (number) {
  case ENOENT:
    return EP_MISSING;
  case EEXIST:
    return EP_EXISTS;
  case EACCES:
  case EPERM:
  case EROFS:
    return EP_DENIED;
  case ENOTDIR:
    return EP_NOT_FOLDER;
  case EISDIR:
    return EP_IS_FOLDER;
  case ENAMETOOLONG:
  case ELOOP:
    return EP_BAD_NAME;
  case ENOSPC:
  case EDQUOT:
    return EP_NO_SPACE;
  case EFBIG:
    return EP_TOO_BIG;
  case EMFILE:
  case ENFILE:
    return EP_NO_FDS;
  case ENOMEM:
    return EP_NO_MEMORY;
  case EPIPE:
  case ENXIO:
    return EP_NO_READER;
  case EIO:
    return EP_IO;
  default:
    return EP_SYSTEM + number;
  }
}
