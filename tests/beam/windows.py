"""Timestamps and windows."""

from dataclasses import replace
from random import Random

from .code import Code, join, same
from .pipeline import Collection, Pipeline, function, side_inputs
from .values import INT, tuple_of

# Beam's coders round a timestamp to a millisecond, towards 1970. So times are compared in quarter seconds.
# Before 1970 that carries a group's result out of its window, so its timestamp is not used there.
QUARTERS = Code("({} - from_unix(0)) // 250ms", "{}.micros // 250_000")
BOUNDS = [Code("window_start()", "w.start"), Code("window_end()", "w.end")]
EVENT_TIME = Code("event_time()", "t")
WITH_TIMES = Code(
    "Map(x => (x, ({})))",
    "beam.Map(lambda x, t=beam.DoFn.TimestampParam, w=beam.DoFn.WindowParam: (x, ({})))",
)


def random_windows(random: Random) -> Code:
    size = random.randint(1, 12)
    return random.choice(
        (
            Code("FixedWindows({}s)", "FixedWindows({})").fill(size),
            Code("FixedWindows({}s, offset={}s)", "FixedWindows({}, {})").fill(size, random.randrange(size)),
            Code("SlidingWindows({}s, {}s)", "SlidingWindows({}, {})").fill(
                size, random.randint(size // 4 + 1, size)
            ),
            Code("Sessions({}s)", "Sessions({})").fill(size // 2 + 1),
        )
    )


def with_timestamps(p: Pipeline, source: Collection) -> Collection:
    """Times are whole or half seconds, so that many fall on a boundary."""
    seconds = same("{} * 7 % 81 / 2 + {}").fill(p.scope(source).expression(INT), p.origin)
    body = Code("from_unix({})", "window.TimestampedValue(x, {})").fill(seconds)
    transform = Code("WithTimestamps({})", "beam.Map({}{})").fill(function(body), side_inputs(body))
    return replace(source, name=p.bind([source], transform))


def window_into(p: Pipeline, source: Collection) -> None:
    if source.windows is None:
        source, windows = with_timestamps(p, source), random_windows(p.random)
    elif source.has_bounds and not source.overlaps and p.origin >= 0:
        windows = same("GlobalWindows()") if p.random.random() < 0.3 else random_windows(p.random)
    else:
        return
    name = p.bind([source], Code("WindowInto({})", "beam.WindowInto(window.{})").fill(windows))
    p.add(Collection(name, source.type, windows.ours, overlaps=windows.ours.startswith("Sliding")))


def with_times(p: Pipeline, source: Collection) -> Collection:
    """Pairs each element with the bounds of its window and its timestamp."""
    times = BOUNDS if p.origin < 0 else [*BOUNDS, EVENT_TIME]
    transform = WITH_TIMES.fill(join(QUARTERS.fill(time) for time in times))
    return p.apply(source, transform, tuple_of(source.type, tuple_of(*[INT] * len(times))))
