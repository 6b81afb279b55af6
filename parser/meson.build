sources += files(
  'lanes.c',
  'line_watcher.c',
  'near_miss.c',
  'rank_part.c',
  'read.c',
  'reader.c',
  'registry.c',
  'saved.c',
  'saved_document.c',
  'saved_inputs.c',
  'xla.c',
)

subdir('chrome')
subdir('io')
subdir('json')
subdir('logs')
subdir('onnx_mlir')
subdir('tables')
subdir('sqlite')
subdir('protobuf')
