defaults: {by: [op, arg.batch], sort: total, top: 0, reverse: false, strict: [truncated, bad_event]}
log:
  unit: us
  time-is: start
  push: '^I\d+ (?<time>\S+) +(?<thread>\d+) \S+\] enter (?<op>\S+)(?: batch=(?<batch>\d+))?'
  pop: '^I\d+ (?<time>\S+) +(?<thread>\d+) \S+\] leave(?: (?<op>\S+))?'
  span: '(?<op>\S+) took (?<duration>[\d.]+)'
  run: '\] step \d+$'
rename:
  - {match: '^(conv)$', to: 'nn.$1'}
budgets:
  - {op: conv, scope: host, column: avg, max: 4ms}
