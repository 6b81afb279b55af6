"""Made-up PyTorch events."""
import random

from harness import span

SHARES = "compute_ns", "exposed_communication_ns", "exposed_memory_ns", "idle_ns"
CAUSES = "idle_host_ns", "idle_launch_ns", "idle_queued_ns", "idle_unknown_ns"
KERNELS = {"gemm": "kernel", "ncclAllReduce": "kernel", "Memcpy": "gpu_memcpy"}
BACKWARD = "autograd::engine::evaluate_function: MmBackward0"


def op(name, ts, dur, tid=1, **args):
    return span(name, ts, dur, cat="cpu_op", tid=tid, args={key.replace("_", " "): value for key, value in args.items()})


def note(name, ts, dur, tid=1):
    return span(name, ts, dur, cat="user_annotation", tid=tid)


def launch(number, ts, dur=1, tid=1, pid=1):
    return span("cudaLaunchKernel", ts, dur, cat="cuda_runtime", pid=pid, tid=tid, args={"correlation": number})


def kernel(number, ts, dur, name="gemm", stream=7, **args):
    return span(name, ts, dur, cat=KERNELS[name], pid=0, tid=stream, args={"correlation": number, **args})


def module(name, ts, dur):
    return span(f"nn.Module: {name}_0", ts, dur, cat="python_function")


def random_job(seed):
    """Steps of ops that launch work on three streams, some of it late, lost or from before the capture."""
    draw, events, free, number, now = random.Random(seed), [kernel(1, 3, 25)], {7: 28, 8: 0, 9: 0}, 10, 10
    for step in range(4):
        start = now
        for _ in range(draw.randrange(1, 12)):
            now += draw.randrange(1, 9)
            took, stream, number = draw.randrange(3, 12), draw.choice([7, 8, 9]), number + 1
            events.append(op(draw.choice("abc"), now, took))
            if draw.random() < 0.9:
                events.append(launch(number, now + 1, draw.randrange(1, took - 1)))
            begin = max(free[stream], now + 2) + draw.randrange(5)
            events.append(kernel(number, begin, draw.randrange(1, 15), draw.choice(list(KERNELS)), stream))
            free[stream], now = begin + events[-1]["dur"], now + took
        events.append(note(f"ProfilerStep#{step}", start, now - start))
    return events
