sources += files(
  'cautions.c',
  'command_line.c',
  'flame_chart.c',
  'gpu_charts.c',
  'highlights.c',
  'run_chart.c',
  'trend_chart.c',
)
