# The headers are in two places. The compile flags name the second, since a prefix's
# own include folder may have other packages' headers too.
foreach(folder include lib/everprof/include)
  ep_stage(../runtime/include/everprof.h ${folder}/everprof.h COPYONLY)
  foreach(name adapter catch2 doctest gtest)
    ep_stage(everprof/${name}.h ${folder}/everprof/${name}.h COPYONLY)
  endforeach()
endforeach()

set(folder share/everprof/python)
ep_stage(python/everprof_pytest.py ${folder}/everprof_pytest.py COPYONLY)
ep_stage(python/METADATA ${folder}/everprof_pytest.dist-info/METADATA @ONLY)
ep_stage(python/entry_points.txt ${folder}/everprof_pytest.dist-info/entry_points.txt COPYONLY)
ep_stage(adapter.cpp lib/cmake/everprof/adapter.cpp COPYONLY)
