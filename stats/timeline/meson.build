sources += files(
  'callers.c',
  'covers.c',
  'devices.c',
  'idle.c',
  'launches.c',
  'lineage.c',
  'modules.c',
  'nesting.c',
  'processes.c',
  'runs.c',
  'thread_events.c',
  'walk.c',
)
