"""Times small calls against each other on a machine that may be busy."""

import time
import timeit
from collections.abc import Callable, Mapping

ROUNDS = 15
SECONDS_PER_ROUND = 0.004


def best_seconds(calls: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """The least CPU time of each call. The calls take turns, so that a slow spell falls on all of them."""
    timers = {name: timeit.Timer(call, timer=time.process_time) for name, call in calls.items()}
    repeats = {name: max(1, round(SECONDS_PER_ROUND / min(timer.repeat(3, 1)))) for name, timer in timers.items()}
    rounds = [{name: timers[name].timeit(count) / count for name, count in repeats.items()} for _ in range(ROUNDS)]
    return {name: min(seconds[name] for seconds in rounds) for name in calls}
