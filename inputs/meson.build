sources += files(
  'files.c',
  'gather.c',
  'names.c',
  'recordings.c',
  'redundancy.c',
  'skipped.c',
  'threads.c',
)
