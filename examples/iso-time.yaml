# A log with ISO 8601 times and one line for each op, written when it is done:
#   2026-03-12T09:14:07.013Z INFO [worker-1] gemm took 12.5 ms shape=[8,512]
log:
  span: '^(?<time>\S+) \w+ \[(?<thread>[^]]+)\] (?<op>\S+) took (?<duration>[\d.]+) (?<unit>[mun]?s)(?: shape=(?<shape>\S+))?'
  # The line's time is when the op ended. With it, ops nest and get self times.
  time-is: end
  run: '\] request \d+$'

# The first rule that is found in an op replaces the whole op.
rename:
  - {match: '^(gemm|bmm)$', to: matmul}

# Any long option; the command line wins.
defaults:
  by: [op, shape]
  sort: max
