"""The jitter buffer, which chooses the battle time to display."""

from collections import deque

_LAG_SAMPLE_COUNT = 100  # 5 s of frames
_INITIAL_JITTER_S = 0.1  # assumed until there are `_MIN_SAMPLE_COUNT` samples
_MIN_SAMPLE_COUNT = 20
_MARGIN_S = 0.015
_MAX_JITTER_S = 0.35  # a later frame counts as a stall, and is not buffered for
_MAX_EXCESS_DELAY_S = 0.5
_MAX_SLEW = 0.1
_SLEW_GAIN_PER_S = 1.5


class JitterBuffer:
    """Plays back the server's clock with just enough delay for the slowest recent frame.

    The delay is adjusted by playing up to 10% fast or slow. Pauses and time scales need no handling,
    because each frame maps a server time to a battle time.
    """

    def __init__(self) -> None:
        self.stalled_at = -float("inf")
        """The local time of the last buffer underrun."""
        self._samples: deque[tuple[float, float]] = deque()  # (server clock, battle time)
        self._lags_s: deque[float] = deque(maxlen=_LAG_SAMPLE_COUNT)
        self._delay_s: float | None = None
        self._updated_at = 0.0

    def add_sample(self, now: float, clock_s: float, time_s: float) -> None:
        if self._samples:
            if clock_s <= self._samples[-1][0]:
                return
            # a frame is needed once playback reaches the previous one
            self._lags_s.append(now - self._samples[-1][0])
        self._samples.append((clock_s, time_s))

    def get_display_time_s(self, now: float) -> float | None:
        """Return the battle time to display at the local time `now`, or None before the second sample."""
        if not self._lags_s:
            return None
        samples, min_lag_s = self._samples, min(self._lags_s)
        min_jitter_s = _INITIAL_JITTER_S * (len(self._lags_s) < _MIN_SAMPLE_COUNT)
        jitter_s = max(max(self._lags_s) - min_lag_s, min_jitter_s)
        target_delay_s = min_lag_s + min(jitter_s, _MAX_JITTER_S) + _MARGIN_S
        if self._delay_s is None or self._delay_s - target_delay_s > _MAX_EXCESS_DELAY_S:
            self._delay_s = target_delay_s
        slew = max(-_MAX_SLEW, min(_MAX_SLEW, (target_delay_s - self._delay_s) * _SLEW_GAIN_PER_S))
        self._delay_s += slew * min(now - self._updated_at, 1 / _SLEW_GAIN_PER_S)
        self._updated_at = now
        if now - self._delay_s > samples[-1][0]:
            self._delay_s, self.stalled_at = now - samples[-1][0], now
        clock_s = now - self._delay_s
        while len(samples) > 2 and samples[1][0] <= clock_s:
            samples.popleft()
        (from_clock_s, from_s), (to_clock_s, to_s) = samples[0], samples[1]
        return from_s + (to_s - from_s) * min(1, max(0, clock_s - from_clock_s) / (to_clock_s - from_clock_s))
