# Installs the repository that Bazel takes everprof's generators from.

set(repository share/everprof/bazel)
foreach(file BUILD.bazel MODULE.bazel WORKSPACE script.bzl sources.awk)
  ep_stage(${file} ${repository}/${file} COPYONLY)
endforeach()
foreach(file output_generator.sh report_generator.sh)
  configure_file(${file} "${EP_STAGE}/${repository}/${file}" COPYONLY)
  install(PROGRAMS ${file} DESTINATION ${repository})
endforeach()

# A link to the prefix itself would lead Bazel round in a circle.
foreach(folder bin lib)
  set(link "${EP_STAGE}/${repository}/prefix/${folder}/everprof")
  file(MAKE_DIRECTORY "${EP_STAGE}/${repository}/prefix/${folder}")
  file(CREATE_LINK ../../../../../${folder}/everprof "${link}" SYMBOLIC)
endforeach()
install(DIRECTORY "${EP_STAGE}/${repository}/prefix" DESTINATION ${repository})
