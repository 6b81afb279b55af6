# shellcheck shell=bash
# Builds one statically linked opstat, for this machine or another, from Debian's libraries.
# They are unpacked below the build folder, so that nothing foreign is installed.

# shellcheck source=tools/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

static_libraries=(libiberty-dev libjansson-dev libpcre2-dev libsqlite3-dev libutf8proc-dev libyaml-dev libzstd-dev)
header_libraries=(libisal-dev libstb-dev libxxhash-dev)
named_libraries=(zlib1g-dev) # that pkg-config names, although nothing of them is used
test_libraries=(check libsubunit-dev)

# choose_machine CPU: sets the variables that the other functions go by.
choose_machine() {
  cpu=$1 endian=little
  case $cpu in
    x86_64) architecture=amd64 ;;
    aarch64) architecture=arm64 ;;
    s390x) architecture=s390x endian=big ;;
    *) echo "There is no static build for '$cpu', only for x86_64, aarch64 and s390x." >&2 && exit 2 ;;
  esac
  triplet=$cpu-linux-gnu
  static=build-static-$cpu
  sysroot=$root/$static/sysroot
}

is_foreign() { [ "$cpu" != "$(uname -m)" ]; }

# Runs apt-get on package lists of its own, for the chosen architecture.
private_apt() {
  local state=$root/$static/apt
  apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$state" \
    -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" "$@"
}

# Debian has no static ISA-L. Its source has the patch that s390x needs.
build_isal() {
  local code=(host_cpu="$cpu")
  [ "$cpu" != aarch64 ] || code+=(arch=aarch64)
  [ "$cpu" != s390x ] || code=(host_cpu=base_aliases) # plain C
  quietly private_apt source libisal
  quietly make -C libisal-*/ -f Makefile.unx -j "$(nproc)" lib units='igzip crc' "${code[@]}" \
    CC="$triplet-gcc" AR="$triplet-ar" DEBUG=
  cp libisal-*/bin/isa-l.a "$sysroot/usr/lib/$triplet/libisal.a"
}

make_sysroot() (
  [ ! -f "$sysroot/usr/lib/$triplet/libisal.a" ] || return 0
  echo "Fetching the libraries for $cpu" >&2
  rm -rf "$root/${static:?}"
  mkdir -p "$root/$static/apt/lists/partial" "$sysroot"
  cd "$root/$static/apt" || exit
  # shellcheck disable=SC2016 # these are apt's variables
  apt-get indextargets --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' 'Created-By: Packages' |
    sort -u | sed 's/.*/deb &\ndeb-src &/' >sources.list
  if [ ! -s sources.list ]; then echo "This needs Debian, after apt-get update." >&2 && exit 2; fi
  quietly private_apt update
  quietly private_apt download "${static_libraries[@]}" "${header_libraries[@]}" "${named_libraries[@]}" "${test_libraries[@]}" \
    libisal2 libsqlite3-0 libutf8proc2 libjansson4 libyaml-0-2 libzstd1 libpcre2-8-0 libxxhash0 # for their licences
  for package in ./*.deb; do dpkg-deb --extract "$package" "$sysroot"; done
  find "$sysroot" -name '*.so*' -delete
  build_isal
)

write_cross_file() {
  cat >"$root/$static/machine.ini" <<END
[binaries]
# Meson looks for a library without a pkg-config file only where the compiler says that it searches.
c = ['$triplet-gcc', '-B$sysroot/usr/lib/$triplet/']
ar = '$triplet-gcc-ar'
strip = '$triplet-strip'
pkgconfig = 'pkg-config'
$(! is_foreign || echo "exe_wrapper = 'qemu-$cpu'")
[properties]
sys_root = '$sysroot'
pkg_config_libdir = ['$sysroot/usr/lib/$triplet/pkgconfig']
[built-in options]
c_args = ['-isystem', '$sysroot/usr/include']
c_link_args = ['-static']
[host_machine]
system = 'linux'
cpu_family = '$cpu'
cpu = '$cpu'
endian = '$endian'
END
}

# build_static TARGET: in $static/build.
build_static() {
  need_packages gcc libc6-dev meson ninja-build pkg-config python3 dpkg-dev make nasm
  if is_foreign; then need_packages "gcc-${triplet//_/-}" "libc6-dev-$architecture-cross" qemu-user; fi
  make_sysroot
  if [ ! -f "$root/$static/build/build.ninja" ]; then
    write_cross_file
    build "$static/build" "$1" --cross-file "$root/$static/machine.ini" --prefix=/ -Dprefer_static=true -Dstrip=true
  fi
  build "$static/build" "$1"
}
