#include "stream/busy.h"

#include "base/options.h"

enum { BUSY_CALLS = 128, BULK_CALL = 16 << 10, BUSY_BULK_BYTES = 64 << 20, MAX_DOUBLINGS = 4 };

// Connections that no longer reach the threshold cannot lower it, so it is forgotten after this.
#define MEMORY_NANOS (10 * SECOND)

static atomic_int doublings;
static _Atomic int64_t last_rise;

static int doublings_at(int64_t now) {
  return now - last_rise < MEMORY_NANOS ? doublings : 0;
}

static uint64_t bytes_of(const struct stream *stream) {
  return stream->sent.tcp_bytes + stream->sent.ring_bytes + stream->received.tcp_bytes +
         stream->received.ring_bytes;
}

void busy_restart(struct stream *stream) {
  stream->meter.is_busy = options.pair == PAIR_ALWAYS;
  stream->meter.window_start = 0;
  stream->meter.calls_before = stream->calls;
  stream->meter.bytes_before = bytes_of(stream);
}

bool busy_observe(struct stream *stream) {
  struct busy_meter *meter = &stream->meter;
  if (meter->is_busy) {
    return true;
  }
  int64_t start = meter->window_start ? meter->window_start : clock_now();
  meter->window_start = start;
  uint64_t calls = stream->calls - meter->calls_before;
  uint64_t bytes = bytes_of(stream) - meter->bytes_before;
  int shift = doublings_at(start);
  meter->is_bulk = bytes >= calls * BULK_CALL;
  if (meter->is_bulk ? bytes >> shift >= BUSY_BULK_BYTES : calls >> shift >= BUSY_CALLS) {
    busy_restart(stream);
    meter->bytes_until_busy = meter->bytes_before;
    meter->is_busy = clock_now() - start <= SECOND << shift;
  }
  return meter->is_busy;
}

void busy_note_close(const struct stream *stream) {
  uint64_t until_busy = stream->meter.is_busy ? stream->meter.bytes_until_busy : 0;
  if (until_busy > 0 && bytes_of(stream) < 2 * until_busy) {
    int64_t now = clock_now();
    doublings = MIN(MAX_DOUBLINGS, doublings_at(now) + 1);
    last_rise = now;
  } else if (until_busy > 0 || stream->pairing.has_borrowed) {
    int before = doublings;
    doublings = MAX(0, before - 1);
  }
}
