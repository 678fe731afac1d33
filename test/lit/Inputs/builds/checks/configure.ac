# Asks the compiler every kind of question. The answers go to config.h and libtool.
AC_INIT([checks], [1])
AC_CONFIG_HEADERS([config.h])
AC_PROG_CC
LT_INIT
AC_C_BIGENDIAN
AC_CHECK_SIZEOF([long])
AC_CHECK_FUNCS([puts no_such_function])
AC_CHECK_LIB([m], [cos])

AC_DEFUN([PROGRAM], [AC_LANG_PROGRAM([volatile int n;], [if (n) return 1;])])
AC_RUN_IFELSE([PROGRAM], [AC_DEFINE([RUNS], [1], [A program runs.])])

# From here on, a check fails if the compiler prints anything.
AC_LANG_WERROR
AC_COMPILE_IFELSE([PROGRAM], [AC_DEFINE([COMPILES], [1], [It compiles silently.])])
AC_LINK_IFELSE([PROGRAM], [AC_DEFINE([LINKS], [1], [It links silently.])])
AC_OUTPUT
