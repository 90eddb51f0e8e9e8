// Segments: their reuse, giving them back, and what happens when they are overwritten.
#include "harness.h"

#include <glob.h>
#include <inttypes.h>

enum { HEADER_BYTES = 768, DAMAGED_SEGMENTS = 60 };

CASE_WITH(the_next_connection_takes_a_segment_over, obey, "SHUNT_PAIR=busy") {
  int at_once = 0;
  for (int connection = 0; connection < 5; connection++) {
    ask(CLOSE, 0);
    close(fd);
    fd = accept_another();
    // It is not busy yet, so only a spare can carry these.
    at_once += echoes(fd, 24);
    reach_ring(fd);
  }
  CHECK(!has_library || at_once > 0);
}

CASE_WITH(an_idle_connection_gives_its_memory_back, obey, "SHUNT_MEMORY=600k") {
  while (count_segments() > 0) {
    pause_millis(10);
  }
  reach_ring(fd);
}

static unsigned char *find_segment(void) {
  FILE *maps = fopen("/proc/self/maps", "re");
  uintptr_t start = 0;
  for (char line[4096]; fgets(line, sizeof line, maps);) {
    if (strstr(line, "/offer-") || strstr(line, "/draft-")) {
      start = strtoull(line, NULL, 16);
    }
  }
  fclose(maps);
  return (unsigned char *)start;
}

// Echoes until the connection ends or fails. A byte that it gets is right.
static void echo_while_possible(int fd, bool begins) {
  char byte = 'e';
  for (int round = 0;
       round < 50 && (!(begins || round > 0) || send(fd, &byte, 1, MSG_NOSIGNAL) == 1) &&
       read(fd, &byte, 1) == 1;
       round++) {
    CHECK(byte == 'e');
  }
}

static void echo_on_each(int fd) {
  for (int i = 0; i < DAMAGED_SEGMENTS; i++) {
    await_done();
    echo_while_possible(fd, false);
    close(fd);
    sent_bytes = received_bytes = 0;
    fd = obey_until_told(-1);
  }
}

CASE_WITH(damage_crashes_and_hangs_neither_end, echo_on_each,
          "SHUNT_LOG=error SHUNT_SPIN=1ms SHUNT_RING=4k") {
  unsigned seed = 1;
  for (int i = 0; i < DAMAGED_SEGMENTS; i++) {
    unsigned char *segment = has_library ? find_segment() : NULL;
    CHECK(segment || !has_library);
    for (int left = 1 << rand_r(&seed) % 11; segment && left > 0; left--) {
      segment[rand_r(&seed) % HEADER_BYTES] = (unsigned char)rand_r(&seed);
    }
    say_done();
    echo_while_possible(fd, true);
    close(fd);
    sent_bytes = received_bytes = 0;
    fd = accept_another();
    reach_ring(fd);
    order(SEND, -1);
  }
}

CASE(emptying_the_files_harms_nothing) {
  char pattern[4096];
  snprintf(pattern, sizeof pattern, "%s/*/agent-*", getenv("SHUNT_SHM_DIR"));
  glob_t files = {0};
  CHECK(glob(pattern, 0, NULL, &files) == 0 || !has_library);
  for (size_t i = 0; i < files.gl_pathc; i++) {
    CHECK(truncate(files.gl_pathv[i], 0) == 0);
  }
  globfree(&files);
  reach_ring(fd);
  reach_ring(accept_another());
}
