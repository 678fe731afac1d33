#!/usr/bin/env bash
# Bazel's --coverage_report_generator: joins what the tests have left into one lcov
# file, whose paths are relative to the workspace.

set -euo pipefail
everprof=$(realpath -s "$0".runfiles/*/prefix/bin/everprof)

for option; do
  case $option in
  --reports_file=*) reports=${option#*=} ;;
  --output_file=*) output=${option#*=} ;;
  esac
done

# From 9 on, Bazel also asks for a report of no test, which has nothing to be said of it.
if [[ ${output##*/} == *baseline* ]]; then
  while IFS= read -r file || [[ -n $file ]]; do cat "$file"; done <"$reports" >"$output"
  exit
fi

# There may be more saved reports than a command line has room for.
root=$(mktemp -d "$PWD/everprof.XXXXXX")
export root TMPDIR=$root
trap 'rm -rf "$root"' EXIT
: >"$root/others.info"
while IFS= read -r file || [[ -n $file ]]; do
  if IFS= read -r -n 6 start <"$file" && [[ $start == SQLite ]]; then
    mkdir -p "$root/${file%/*}"
    ln -s "$PWD/$file" "$root/$file"
  else
    cat "$file" >>"$root/others.info"
  fi
done <"$reports"

: >"$root/ours.info"
if [[ -d $root/bazel-out ]]; then
  env -C "$root" "$everprof" report bazel-out --no-config --root "$root" --lcov ours.info
else
  echo "everprof: no test has left a profile of its sources; check --instrumentation_filter," \
    "and that the toolchain's coverage feature gives clang -fprofile-instr-generate" >&2
fi

# For each source, Bazel adds a record with no lines. That stays only if there is no other.
awk '
  /^SF:/ {
    source = substr($0, 4)
    if (index(source, ENVIRON["root"] "/") == 1)
      source = substr(source, length(ENVIRON["root"]) + 2)
    if (!(source in has_lines))
      has_lines[order[++count] = source] = 0
    heading = "SF:" source "\n"
    next
  }
  /^TN:/ || heading && /^end_of_record/ { heading = ""; next }
  { print heading $0; heading = ""; has_lines[source] = 1 }
  END {
    for (i = 1; i <= count; ++i)
      if (!has_lines[order[i]]) {
        print "SF:" order[i] "\nend_of_record"
        if (order[i] ~ /\.(c|cc|cpp|cxx)$/ && !unlinked++)
          example = order[i]
      }
    if (unlinked)
      printf "everprof: sources that no test links are not in the total: %d, such as %s\n",
        unlinked, example > "/dev/stderr"
  }' "$root/ours.info" "$root/others.info" >"$output"
