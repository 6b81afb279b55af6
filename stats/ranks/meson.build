sources += files(
  'causes.c',
  'lateness.c',
  'matching.c',
)
