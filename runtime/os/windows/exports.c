// A MinGW DLL that marks nothing for export exports everything, and a program
// that linked to it could take our functions from there. Clang keeps hidden
// symbols out of that from version 16. For 15, here they are by name.

#include "windows.h"

#include "../../abi.h"

#if defined(__MINGW32__) && __clang_major__ < 16

#define OURS(name) "," EP_QUOTE(name)
#define STOCK(name) ",__llvm_profile_" #name

// clang-format off
EP_LINKER_OPTION("-exclude-symbols:__llvm_get_function_addr"
  OURS(__llvm_orderfile_dump) OURS(__llvm_orderfile_write_file)
  OURS(__llvm_write_binary_ids) OURS(__llvm_write_custom_profile)
  STOCK(begin_covinit) STOCK(end_covinit) STOCK(begin_vnodes) STOCK(end_vnodes)
  STOCK(begin_orderfile) STOCK(get_padding_sizes_for_counters)
  STOCK(get_size_for_buffer_internal) STOCK(write_buffer_internal)
  STOCK(set_num_value_sites)
  OURS(EP_FIND_LANE) OURS(EP_QUICK_COUNT) OURS(EP_QUICK_FIND)
  OURS(EP_REGISTER) OURS(__everprof_threads)
  OURS(__everprof_no_atexit) OURS(__everprof_no_malloc)
  OURS(__everprof_no_stdio) OURS(__everprof_tls_directory)
  OURS(everprof_begin_test) OURS(everprof_end_test)
  OURS(everprof_flush) OURS(everprof_list_modules) OURS(everprof_snapshot)
  STOCK(begin_bitmap) STOCK(begin_counters) STOCK(begin_data)
  STOCK(begin_names) STOCK(begin_vtables) STOCK(begin_vtabnames)
  STOCK(bitmap_bias) STOCK(check_compatibility) STOCK(counter_bias)
  STOCK(counter_entry_size) STOCK(disable_continuous_mode) STOCK(dump)
  STOCK(enable_continuous_mode) STOCK(end_bitmap) STOCK(end_counters)
  STOCK(end_data) STOCK(end_names) STOCK(end_vtables) STOCK(end_vtabnames)
  STOCK(filename) STOCK(get_counters_size) STOCK(get_data_size)
  STOCK(get_dir_mode) STOCK(get_filename) STOCK(get_magic)
  STOCK(get_name_size) STOCK(get_num_bitmap_bytes) STOCK(get_num_counters)
  STOCK(get_num_data) STOCK(get_num_padding_bytes) STOCK(get_num_vtable)
  STOCK(get_path_prefix) STOCK(get_size_for_buffer) STOCK(get_version)
  STOCK(get_vtable_section_size) STOCK(initialize) STOCK(initialize_file)
  STOCK(instrument_memop) STOCK(instrument_target)
  STOCK(instrument_target_value) STOCK(is_continuous_mode_enabled)
  STOCK(iterate_data) STOCK(merge_from_buffer) STOCK(raw_version)
  STOCK(recursive_mkdir) STOCK(register_write_file_atexit)
  STOCK(reset_counters) STOCK(runtime) STOCK(set_dir_mode) STOCK(set_dumped)
  STOCK(set_file_object) STOCK(set_filename) STOCK(set_page_size)
  STOCK(set_timestamp) STOCK(write_buffer) STOCK(write_file));
// clang-format on

#endif
