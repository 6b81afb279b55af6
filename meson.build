project(
  'opstat', 'c',
  version: '1.2.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'b_lto=true'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  '-DOPSTAT_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion', '-Wshadow', '-Wformat=2', '-Wundef', '-Wvla', '-Wwrite-strings',
    '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wpedantic',
    '-Wno-missing-field-initializers',  # table rows leave out what does not apply
    '-Wno-overlength-strings',
    '-ffp-contract=off',  # make-report must round as Python does
  ),
  language: 'c',
)

isal = dependency('libisal', version: '>=2.30')
if host_machine.endian() == 'big' and isal.version().version_compare('<2.31')
  warning('ISA-L 2.30 misreads gzip on this CPU, unless it has a patch such as Debian\'s')
endif

# Only its headers are used, and few systems give it a pkg-config file.
stb = dependency('stb', required: false)
if stb.found()
  stb = stb.partial_dependency(compile_args: true, includes: true).as_system()
elif cc.has_header('stb/stb_image_write.h')
  stb = declare_dependency(compile_args: '-DSTB_IS_IN_FOLDER')
else
  cc.has_header('stb_image_write.h', required: true)
endif

libraries = [
  dependency('jansson', version: '>=2.7'),
  isal,
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
  dependency('libpcre2-8', version: '>=10.35'),
  dependency('libutf8proc', version: '>=2.0'),
  dependency('libxxhash', version: '>=0.8').partial_dependency(compile_args: true, includes: true),
  dependency('libzstd', version: '>=1.4'),
  dependency('sqlite3', version: '>=3.31'),
  stb,
  dependency('threads'),
  dependency('yaml-0.1'),
  cc.find_library('m', required: false),
]

sources = []
subdir('base')
subdir('trace')
subdir('parser')
subdir('stats')
subdir('inputs')
subdir('formats')
subdir('cli')

core = static_library('opstat', sources, dependencies: libraries, link_with: canvas)
core_dep = declare_dependency(link_with: core, dependencies: libraries, include_directories: '.')

opstat = executable('opstat', 'cli/main.c', dependencies: core_dep, install: true)

subdir('packaging')
subdir('tests')
