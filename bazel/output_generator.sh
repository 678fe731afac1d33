#!/usr/bin/env bash
# Bazel's --coverage_output_generator: turns one test's profiles into a saved report.
# For a test with no profile, as of another language, it passes on any lcov files.

set -euo pipefail
shopt -s nullglob
# The repository's name depends on the version of Bazel.
found=("$0".runfiles/*/sources.awk)
runfiles=${found[0]%/*}
everprof=$runfiles/prefix/bin/everprof

replacements=/dev/null
for option; do
  case $option in
  --coverage_dir=*) profiles=${option#*=} ;;
  --output_file=*) output=${option#*=} ;;
  --source_file_manifest=*) manifest=${option#*=} ;;
  --sources_to_replace_file=*) replacements=${option#*=} ;;
  esac
done

recorded=("$profiles"/*.profraw)
if ((!${#recorded[@]})); then
  cat /dev/null "$profiles"/*.dat >"$output"
  exit
fi
for other in "$profiles"/*.dat; do
  if [[ -s $other && $other != */_cc_coverage.dat ]]; then
    echo "everprof: this test has profiles, so ${other##*/} is left out" >&2
  fi
done

# This folder gets only the declared binaries, so that the result is the same with
# any sandbox or none.
root=$(mktemp -d "$PWD/everprof.XXXXXX")
export root TMPDIR=$root
trap 'rm -rf "$root"' EXIT
while IFS= read -r file; do
  if [[ $file == bazel-out/* && -x $file && $file != *.gcno && $file != *.txt ]]; then
    mkdir -p "$root/${file%/*}"
    ln -sf "$PWD/$file" "$root/$file"
  fi
done <"$manifest"

# Only the binaries know all the names by which they were given their sources.
"$everprof" report "$profiles" --no-config --root "$root" --object "$root" \
  --path-equivalence "/proc/self/cwd,$root" --test "$TEST_TARGET" \
  --save "$root/all.db" --lcov "$root/all.info" >/dev/null
awk -f "$runfiles/sources.awk" part=manifest "$manifest" \
  part=replacements "$replacements" part=lcov "$root/all.info" >"$root/everprof.ini"

: >"$output"
if [[ -s $root/everprof.ini ]]; then
  "$everprof" report "$root/all.db" --config "$root/everprof.ini" --root "$root" \
    --save "$output" >/dev/null
fi
