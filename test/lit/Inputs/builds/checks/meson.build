# Asks the compiler every kind of question, and writes the answers to config.h.
project('checks', 'c', default_options: ['werror=true', 'warning_level=2'])

cc = meson.get_compiler('c')
program = 'int main(int argc, char **argv) { return argc > 1 && *argv[1]; }'
answers = configuration_data({
  'ARGUMENT': cc.has_argument('-Wshadow'),
  'NO_ARGUMENT': cc.has_argument('-Wno-such-warning'),
  'LINK_ARGUMENT': cc.has_link_argument('-Wl,-z,relro'),
  'ATTRIBUTE': cc.has_function_attribute('unused'),
  'HEADER': cc.has_header('stdio.h'),
  'FUNCTION': cc.has_function('puts'),
  'NO_FUNCTION': cc.has_function('no_such_function'),
  'LIBRARY': cc.find_library('m').found(),
  'COMPILES': cc.compiles(program, args: '-Werror'),
  'LINKS': cc.links(program, args: '-Werror'),
  'RUNS': cc.run(program).returncode(),
  'SIZE': cc.sizeof('long'),
  'DEFINE': cc.get_define('__CHAR_BIT__'),
  'UNDERSCORE': cc.symbols_have_underscore_prefix(),
})
configure_file(output: 'config.h', configuration: answers)

libraries = []
foreach name : ['a', 'b', 'c']
  libraries += library('x' + name, 'lib.c', c_args: '-DNAME=' + name)
endforeach
executable('main', 'abc_main.c', link_with: libraries, c_args: '-Wno-unused-parameter')
