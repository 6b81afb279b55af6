"""Makes XPlane and Perfetto files. Run as a program, it rewrites the made-up samples in testdata/."""
import sys
import zlib

from harness import DATA, ROOT

sys.path.append(str(ROOT / "tools/benchmark"))
from wire import field, message, varint  # noqa: E402, F401

DERIVED = 0xdeadbeef - (1 << 32)


def line(id, name, *events, start=0):
    """An event is its name or (name, display name), its offset and duration in ns, and perhaps its stats."""
    return id, name, start, events


def plane(name, *lines, **plane_stats):
    names, stat_names = {}, {}

    def stat(key, value):
        kind = {int: 4, float: 2, str: 5}[type(value)]
        return message((1, stat_names.setdefault(key, len(stat_names) + 1)), (kind, value))

    def event(label, offset, duration, stats={}):
        return message((1, names.setdefault(label, len(names) + 1)), (2, round(offset * 1000)), (3, round(duration * 1000)),
                       *((4, stat(*each)) for each in stats.items()))

    def entry(id, label):
        texts = zip((2, 4), label) if isinstance(label, tuple) else [(2, label)]
        return message((1, id), (2, message((1, id), *texts)))

    body = [(3, message((1, id), (2, title), (3, start), *((4, event(*each)) for each in events)))
            for id, title, start, events in lines]
    own = [(6, stat(*each)) for each in plane_stats.items()]
    return field(1, message((2, name), *body, *((4, entry(id, label)) for label, id in names.items()),
                            *((5, entry(id, label)) for label, id in stat_names.items()), *own))


def gpu_space():
    """Two steps. The GPU lags, so all its work runs after the second."""
    host = line(7, "python",
                ("train", 0, 1000, {"step_num": 1}), (("scope/add:AddV2", "AddV2"), 100, 300),
                ("cuLaunchKernel", 150, 50, {"correlation_id": 1}), ("cuLaunchKernel", 500, 50, {"correlation_id": 2}),
                ("train", 1000, 1000, {"step_num": 2}), ("cuMemcpy", 1100, 50, {"correlation_id": 3}),
                ("$model.py:3 loss", 0, 2000), start=5000)
    stream = line(14, "Stream #14(Compute)",
                  ("add_kernel", 3000, 400, {"correlation_id": 1, "occupancy": 12.5}),
                  ("fusion_kernel", 3400, 600, {"correlation_id": 2, "hlo_op": "fusion.3"}),
                  ("MemcpyH2D", 4000, 200, {"correlation_id": 3, "memcpy_details": "kind_src:pinned size:4096 dest:0"}),
                  ("stray_kernel", 4200, 100, {"correlation_id": 9, "tf_op": "scope/mul"}), start=5000)
    repeats = line(DERIVED + 3, "XLA Ops", ("fusion.3", 3400, 600), start=5000)
    return plane("/host:CPU", host) + plane("/device:GPU:2", stream, repeats, device_vendor="Nvidia")


def packet(*fields, sequence=1):
    return field(1, message((10, sequence), *fields))


def thread_track(uuid, pid, tid, name="main"):
    return packet((60, message((1, uuid), (4, message((1, pid), (2, tid), (5, name))))))


def named_track(uuid, name, parent=0):
    return packet((60, message((1, uuid), (2, name), (5, parent))))


def annotations(args):
    kinds = {bool: 2, int: 4, float: 5, str: 6}
    return [(4, message((10, key), (kinds[type(value)], value))) for key, value in args.items()]


def begin(time, track, name, category="c", **args):
    return packet((8, time), (11, message((9, 1), (11, track), (23, name), (22, category), *annotations(args))))


def end(time, track, **args):
    return packet((8, time), (11, message((9, 2), (11, track), *annotations(args))))


def legacy(time, track, name, phase, *fields):
    return packet((8, time), (11, message((11, track), (23, name), (6, message((2, ord(phase)), *fields)))))


def snapshot(*clocks):
    """A clock is its id and reading, and perhaps whether it is incremental, and its unit."""
    return 6, message(*((1, message(*enumerate(clock, 1))) for clock in clocks))


def bundle(*prints, lost=False):
    """A print is its time, thread and text."""
    events = ((2, message((1, time), (2, thread), (3, message((2, text + "\n"))))) for time, thread, text in prints)
    return packet((1, message((1, 0), (3, lost), *events)), sequence=9)


def deflated(packets):
    return field(1, field(50, zlib.compress(packets)))


def interning(sequence, name, is_first=True):
    """Begins a sequence on the track of its own number, with `name` as name 1, and a clock that steps in us."""
    defaults = message((58, 64), (11, field(11, sequence)))
    return packet((13, 1), (42, is_first), (59, defaults), (12, field(2, message((1, 1), (2, name)))),
                  snapshot((6, 1_000_000), (64, 50, 1, 1000)), sequence=sequence)


def step(sequence, microseconds, *event):
    return packet((8, microseconds), (13, 2), (11, message(*event)), sequence=sequence)


def usual_step(sequence, microseconds, *event, flags=2, more=()):
    """The same with its fields in the order that Chromium writes, for which the reader has a shortcut."""
    return field(1, message((8, microseconds), (13, flags), (11, message(*event)), (3, 1000), (10, sequence), *more))


def rocprof():
    process = packet((60, message((1, 1), (3, message((1, 40), (6, "app"))))))
    tracks = process + thread_track(2, 40, 40) + named_track(3, "THREAD 1 (41)", 1) + named_track(4, 'STREAM [" 1 "] ', 1)
    return (tracks + begin(10, 3, "hipLaunchKernel", "hip_api", corr_id=2) + end(30, 3) +
            begin(10, 2, "hipMemcpyAsync", "hip_api", corr_id=3) + end(15, 2) +
            begin(0, 3, "solve", "marker_api", corr_id=1) + end(100, 3) +
            begin(300, 4, "MEMORY_COPY_DEVICE_TO_HOST", "memory_copy", corr_id=3, copy_bytes=512, src_agent="Agent-2",
                  dst_agent="Agent-0") + end(700, 4) +
            begin(200, 4, "axpy", "kernel_dispatch", corr_id=2, agent="Agent-2") + end(400, 4))


def every_source():
    stepped = thread_track(5, 1, 5) + interning(5, "stepped") + step(5, 1, (9, 1), (10, 1)) + step(5, 2, (9, 2))
    old = legacy(0, 5, "whole", "X", (3, 4)) + legacy(0, 5, "load", "b", (10, 1)) + legacy(9, 5, "load", "e", (10, 1))
    return rocprof() + deflated(stepped) + old + bundle((5, 8, "B|8|draw"), (9, 8, "E|8"))


if __name__ == "__main__":
    (DATA / "xplane/gpu.xplane.pb").write_bytes(gpu_space())
    (DATA / "perfetto/every_source.pftrace").write_bytes(every_source())
