sources += files(
  'comparison.c',
  'diff.c',
  'diff_columns.c',
  'mann_whitney.c',
  'parts.c',
  'repeat_rule.c',
  'repeats.c',
  'setups.c',
  'sides.c',
)
