# shellcheck shell=bash
# source offline.sh FOLDER MODULE...: defines `bazel`, which runs the one that is installed in the
# folder with Bzlmod, and downloads nothing. The modules that it asks for get stand-ins.

export JAVA_HOME=$1/lib/jvm PATH=$1/bin:$PATH
top=$PWD
offline=(--experimental_repository_disable_download --lockfile_mode=off "--registry=file://$top/registry")
mkdir -p registry modules
cp -r "${BASH_SOURCE[0]%/*}"/{rules_cc,rules_java} modules
unzip -q -o "$1/bin/bazel-real" 'platforms/*' -d modules
for it in platforms "${@:2}"; do
  mkdir -p "modules/$it"
  echo "module(name = '$it')" >"modules/$it/MODULE.bazel"
  offline+=("--override_module=$it=$top/modules/$it")
done
echo 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")' \
  >>modules/platforms/MODULE.bazel

echo "startup --batch --output_base=$top/out" >.bazelrc
export HOME=$top
bazel() { command bazel "$@" "${offline[@]}"; }

# stand_in MODULE FILE RULE...: gives the module a file of rules that make nothing.
stand_in() {
  local file=$top/modules/$1/$2 rule
  mkdir -p "${file%/*}" && touch "${file%/*}/BUILD" "$top/modules/$1/WORKSPACE"
  for rule in "${@:3}"; do
    echo "def $rule(name, visibility = None, **_): native.filegroup(name = name, visibility = visibility)"
  done >"$file"
}
