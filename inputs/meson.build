sources += files(
  'files.c',
  'gather.c',
  'names.c',
  'recordings.c',
  'redundancy.c',
  'threads.c',
)
