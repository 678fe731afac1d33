# For everprof's own build: gives the plugin in FOLDER the second name that
# `everprof flags` prints, everprof-HASH.plugin, and writes that name in the file
# plugin-name.
#
#   cmake -DFOLDER=PREFIX/lib/everprof/llvm-N -DRUNTIME=libeverprof.a -P name_plugin.cmake
#
# Ninja, ccache and sccache do not look into a pass plugin. With a hash of it in
# the flags, they compile everything anew after an upgrade. The hash covers the
# runtime too, so that everything is then linked anew.
#
# The name must not end in .so: Meson would take the flag for a library, and put
# linker options around it that make its compiler checks fail.

set(hashes "")
foreach(file "${FOLDER}/everprof.so" "${FOLDER}/pages.ld" "${RUNTIME}")
  file(SHA1 "${file}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 hash)

# The previous name would now stand for a plugin that it is not the hash of.
if(EXISTS "${FOLDER}/plugin-name")
  file(STRINGS "${FOLDER}/plugin-name" previous)
  file(REMOVE "${FOLDER}/${previous}")
endif()
# A copy would register its options again, if it were loaded under both names.
file(CREATE_LINK everprof.so "${FOLDER}/everprof-${hash}.plugin" SYMBOLIC)
file(WRITE "${FOLDER}/plugin-name" "everprof-${hash}.plugin\n")
