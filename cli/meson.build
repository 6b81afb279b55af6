sources += files(
  'help.c',
  'opstat.c',
  'output.c',
  'progress.c',
  'work.c',
)

subdir('make_report')
subdir('commands')
subdir('options')
subdir('present')
subdir('saving')
subdir('export')
