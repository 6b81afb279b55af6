sources += files(
  'budgets.c',
  'captions.c',
  'csv.c',
  'folded.c',
  'format.c',
  'html.c',
  'json.c',
  'make_report.c',
  'make_report_plot.c',
  'markdown.c',
  'numbers.c',
  'overview.c',
  'terminal.c',
  'text.c',
  'values.c',
)

sources += custom_target(
  'page',
  input: files('page/page.html', 'page/page.css', 'page/page.js'),
  output: 'page.c',
  command: [find_program('../tools/embed'), '@OUTPUT@', '@INPUT@'],
)

# stb's JPEG writer shifts bits out of an int, which UBSan would stop at.
canvas = static_library(
  'canvas', 'canvas.c',
  c_args: cc.get_supported_arguments('-fwrapv', '-fno-sanitize=shift'),
  dependencies: libraries,
  include_directories: '..',
)
