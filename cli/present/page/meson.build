sources += files(
  'cautions.c',
  'command_line.c',
  'flame_chart.c',
  'gpu_charts.c',
  'highlights.c',
  'level_chart.c',
  'rank_chart.c',
  'run_chart.c',
  'trend_chart.c',
)
