sources += files(
  'advice.c',
  'caveats.c',
  'charts.c',
  'devices.c',
  'gate.c',
  'inputs.c',
  'notices.c',
  'rank_part.c',
  'rank_tables.c',
  'sections.c',
  'shortfalls.c',
  'trend_columns.c',
  'verdicts.c',
)

subdir('page')
