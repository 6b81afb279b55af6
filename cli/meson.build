sources += files(
  'help.c',
  'job.c',
  'opstat.c',
  'output.c',
  'pager.c',
  'progress.c',
  'work.c',
)

subdir('make_report')
subdir('commands')
subdir('options')
subdir('present')
subdir('saving')
subdir('why')
subdir('export')
