// For odd_lines.cpp, to which it is a system header.

#pragma clang system_header

#define DECLARE_HOOK(name)                                                     \
  inline void name() {}
