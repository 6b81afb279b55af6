sources += files(
  'fold.c',
  'fold_rows.c',
  'fold_spans.c',
  'fold_trace.c',
  'grouper.c',
  'groups.c',
  'query.c',
  'samples.c',
  'series.c',
  'sums.c',
  'tally.c',
)

subdir('analyses')
subdir('compare')
subdir('diagnosis')
subdir('ranks')
subdir('report')
subdir('timeline')
