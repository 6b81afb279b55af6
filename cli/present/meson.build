sources += files(
  'advice.c',
  'caveats.c',
  'charts.c',
  'devices.c',
  'inputs.c',
  'notices.c',
  'sections.c',
  'shortfalls.c',
  'verdicts.c',
)

subdir('page')
