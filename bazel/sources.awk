# Prints the everprof.ini that keeps, of the sources in an lcov file, those in
# Bazel's manifest, under the names that they have there.
#
# With include_prefix or strip_include_prefix, the compiler sees a header as
# bazel-out/CONFIGURATION/bin/PACKAGE/_virtual_includes/TARGET/NAME. Bazel says which
# header that is for a test's `deps`, but not for its `data`.

function base_name(path) {
  sub(/.*\//, "", path)
  return path
}

# The number of components that two paths end with alike.
function common_end(a, b,    as, bs, i, j, count) {
  i = split(a, as, "/")
  j = split(b, bs, "/")
  while (i && j && as[i--] == bs[j--])
    ++count
  return count
}

# The header of its package that ends most like the virtual one, if there is any.
function find_header(virtual,    package, count, namesakes, i, score, best, found, rival) {
  package = virtual
  sub(/^bazel-out\/[^\/]+\/bin\//, "", package)
  sub(/_virtual_includes\/.*/, "", package)
  count = split(by_base_name[base_name(virtual)], namesakes, SUBSEP)
  for (i = 2; i <= count; ++i) {
    if (substr(namesakes[i], 1, length(package)) != package)
      continue
    score = common_end(namesakes[i], virtual)
    if (score == best)
      rival = namesakes[i]
    if (score > best) {
      best = score
      found = namesakes[i]
      rival = ""
    }
  }
  if (rival == "")
    return found
  printf "everprof: '%s' could be '%s' or '%s'; add its library to the test's deps\n",
    virtual, found, rival > "/dev/stderr"
  exit 1
}

part == "manifest" && !($0 in is_listed) {
  is_listed[$0]
  by_base_name[base_name($0)] = by_base_name[base_name($0)] SUBSEP $0
}

part == "replacements" {
  colon = index($0, ":")
  actual[substr($0, 1, colon - 1)] = substr($0, colon + 1)
}

part == "lcov" && index($0, "SF:" ENVIRON["root"] "/") == 1 {
  seen = substr($0, length("SF:" ENVIRON["root"] "/") + 1)
  source = seen in actual ? actual[seen] : seen ~ /\/_virtual_includes\// ? find_header(seen) : seen
  if (!(source in is_listed))
    next
  print "sources = " source
  if (source != seen)
    print "path-equivalence = " ENVIRON["root"] "/" seen "," source
}
