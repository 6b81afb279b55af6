sources += files(
  'ahead.c',
  'batch.c',
  'catalog.c',
  'chrome.c',
  'dialect.c',
  'document.c',
  'event.c',
  'interpret.c',
  'memory_events.c',
  'plan.c',
  'recovery.c',
  'sequence.c',
  'stencil.c',
)

subdir('dialects')
