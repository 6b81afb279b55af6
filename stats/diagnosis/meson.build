sources += files(
  'costs.c',
  'host_costs.c',
  'ledger.c',
  'stretches.c',
  'usual_run.c',
)
