project('abc', 'c')

libraries = []
foreach name : ['a', 'b', 'c']
  libraries += shared_library('x' + name, 'lib.c', c_args: '-DNAME=' + name)
endforeach
executable('main', 'abc_main.c', link_with: libraries)
