/* For lld and GNU ld: gives counters and MC/DC bitmaps whole pages of their
   own, so that the runtime can map the profile right over them. INSERT adds to
   the linker's usual layout, and does not replace it.  */

SECTIONS {
  __llvm_prf_cnts : ALIGN(CONSTANT(MAXPAGESIZE)) {
    PROVIDE_HIDDEN(everprof_direct_counters_need_its_lld_or_bfd_link_flags = .);
    *(__llvm_prf_cnts)
    . = ALIGN(CONSTANT(MAXPAGESIZE));
  }
  __llvm_prf_bits : {
    *(__llvm_prf_bits)
    . = ALIGN(CONSTANT(MAXPAGESIZE));
  }
}
INSERT AFTER .data;

/* The note holds a 32-bit distance to one of the runtime's variables. Among the
   other notes, lld would put all large constants in between.  */

SECTIONS {
  .note.everprof : { KEEP(*(.note.everprof)) }
}
INSERT AFTER .rodata;
