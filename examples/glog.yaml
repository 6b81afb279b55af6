# A glog-style log with a line for entering each op and one for leaving it:
#   I0312 23:59:59.900300  4471 trace.cc:12] enter conv batch=8
#   I0312 23:59:59.904300  4471 trace.cc:19] leave conv
log:
  # `time` here is HH:MM:SS.fraction, which needs no unit and may pass midnight.
  # Each `thread` has a stack of its own. `batch` becomes the key arg.batch.
  push: '^[IWEF]\d+ (?<time>\S+) +(?<thread>\d+) \S+\] enter (?<op>\S+)(?: batch=(?<batch>\d+))?'
  # A pop closes the latest open push of its op; without an op, the latest of any.
  pop: '^[IWEF]\d+ (?<time>\S+) +(?<thread>\d+) \S+\] leave(?: (?<op>\S+))?'
  # A run lasts from a line that matches this to the next.
  run: '\] step \d+$'
