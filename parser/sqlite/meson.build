sources += files(
  'amd.c',
  'database.c',
  'nsys.c',
  'nsys_session.c',
  'nsys_tables.c',
  'nvtx.c',
  'reader.c',
  'rocpd.c',
  'rpd.c',
)
