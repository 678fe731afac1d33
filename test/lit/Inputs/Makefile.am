lib_LTLIBRARIES = liba.la libb.la
noinst_LTLIBRARIES = libinner.la
liba_la_SOURCES = lib.c
liba_la_CPPFLAGS = -DNAME=a
libb_la_SOURCES = lib.c
libb_la_CPPFLAGS = -DNAME=b
libinner_la_SOURCES = lib.c
libinner_la_CPPFLAGS = -DNAME=c

bin_PROGRAMS = main
main_SOURCES = abc_main.c
main_LDADD = liba.la libb.la libinner.la
