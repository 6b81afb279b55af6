shared_with_fuzzers = files('support.c', 'fuzz/targets.c')

if get_option('fuzzers')
  foreach kind : ['json', 'text', 'table', 'yaml', 'xplane', 'perfetto', 'nsys', 'rocpd', 'rpd', 'ninja', 'folded', 'trtexec', 'paddle']
    executable(
      'fuzz-' + kind, 'fuzz/entry.c', shared_with_fuzzers,
      c_args: '-DFUZZ_TARGET=fuzz_' + kind,
      link_args: '-fsanitize=fuzzer',
      dependencies: core_dep,
    )
  endforeach
endif

check = dependency('check', required: get_option('tests'))
if check.found()
  unit = executable(
    'unit',
    files(
      'main.c',
      'base/decimal.c',
      'base/pipeline.c',
      'base/text.c',
      'cli/allocation.c',
      'inputs/threads.c',
      'cli/make_report/sums.c',
      'parser/chrome/stencil.c',
      'parser/logs/clock.c',
      'parser/protobuf/pairing.c',
      'parser/damage.c',
      'parser/reading.c',
      'parser/json/scan.c',
      'trace/signature.c',
      'trace/span.c',
      'stats/timeline/nesting.c',
      'stats/fold.c',
      'stats/statistics.c',
    ),
    shared_with_fuzzers,
    link_args: ['-Wl,--wrap=calloc', '-Wl,--wrap=realloc'],
    dependencies: [core_dep, check.as_system()],
    build_by_default: false,
  )
  test('unit', unit, workdir: meson.project_source_root() / 'testdata', timeout: 900)
endif

test(
  'command-line', find_program('python3'),
  args: ['-m', 'unittest', 'discover', meson.current_source_dir() / 'cli'],
  env: {'OPSTAT': opstat.full_path()},
  depends: opstat,
  timeout: 1800,
)
