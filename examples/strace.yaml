# The system calls that `strace -f -T -o FILE` lists, each with its duration in seconds:
#   4471  read(3, "..."..., 832) = 832 <0.000012>
log:
  unit: s
  # A call that another thread interrupts is split over two lines, and the second has its duration.
  span: '^(?:\[pid +)?(?:(?<thread>\d+)\]? +)?(?:[\d:.]+ )?(?:<\.\.\. )?(?<op>\w+)(?:\(| resumed>).* <(?<duration>[\d.]+)>$'
