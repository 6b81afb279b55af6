sources += files(
  'atrace.c',
  'clock.c',
  'ftrace.c',
  'ninja.c',
  'numbers.c',
  'patterns.c',
  'starter.c',
  'timelines.c',
  'user_log.c',
)
