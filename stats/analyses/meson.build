sources += files(
  'autograd_wait.c',
  'busy.c',
  'bytes.c',
  'calls.c',
  'exposed.c',
  'flops.c',
  'gpu_column.c',
  'gpu_time.c',
  'launched.c',
  'measures.c',
  'origin_keys.c',
)
