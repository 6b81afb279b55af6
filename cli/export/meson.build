sources += files(
  'exporter.c',
  'packer.c',
  'row_writer.c',
  'span_table.c',
)
