sources += files(
  'calls.c',
  'check.c',
  'diff.c',
  'export.c',
  'gpu.c',
  'info.c',
  'memory.c',
  'ranks.c',
  'registry.c',
  'report.c',
  'tree.c',
  'trend.c',
)
