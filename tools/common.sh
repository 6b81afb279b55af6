# shellcheck shell=bash
# What the scripts in this folder share: installing packages, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034 # the scripts that source this use it
build_packages=(gcc libc6-dev meson ninja-build pkg-config python3 libiberty-dev libisal-dev libjansson-dev
  libpcre2-dev libsqlite3-dev libstb-dev libutf8proc-dev libxxhash-dev libyaml-dev libzstd-dev)

# need_packages NAME...: installs those that are missing, on Debian and Ubuntu.
need_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    [ -d "$root/build" ] || echo "This needs your system's equivalents of Debian's: $*" >&2
    return 0
  fi
  local name missing=() as_root=()
  for name in "$@"; do
    dpkg-query -W -f '${Status}\n' "$name" 2>/dev/null | grep -q ' installed$' || missing+=("$name")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing: ${missing[*]}" >&2
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  # Standard input and output belong to opstat.
  "${as_root[@]}" apt-get update -qq </dev/null >&2 || echo "Trying with the old package lists." >&2
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# quietly COMMAND...: shows what it printed only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2; return 1; }
}

# build FOLDER TARGET [MESON OPTION]...
build() {
  local folder=$root/$1 target=$2
  shift 2
  if [ ! -f "$folder/build.ninja" ]; then
    echo "Building in $folder" >&2
    quietly meson setup "$folder" "$root" "$@"
  elif [ $# -gt 0 ]; then
    quietly meson configure "$folder" "$@"
  fi
  quietly ninja -C "$folder" "$target"
}

# The runtimes of clang's sanitizers are a package of their own since Debian 12 and Ubuntu 23.04.
need_clang() {
  need_packages clang
  local runtime
  runtime=libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev
  if apt-cache show "$runtime" >/dev/null 2>&1; then need_packages "$runtime"; fi
}
