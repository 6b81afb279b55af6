sources += files(
  'annotations.c',
  'clocks.c',
  'events.c',
  'ftrace.c',
  'pairing.c',
  'reader.c',
  'sequence.c',
  'tracks.c',
)
