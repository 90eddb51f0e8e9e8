#include "waiting/compilers.h"

#include "base/guard.h"
#include "base/proc.h"
#include "shared/place.h"

#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The compilers start with the JVM, and the kernel lists threads by age.
enum { MAX_PEERS = 16, OLDEST_THREADS = 64, ONE_PAIR = 2 };

static const char *const names[] = {"C1 CompilerThre\n", "C2 CompilerThre\n"};

struct peer {
  int pid;
  bool is_searched;
  long threads[COUNT_OF(names)];
  int64_t nanos;
};

static struct peer peers[MAX_PEERS];
static size_t peers_noted;
static int64_t last_reading;

static int64_t nanos_of(const struct peer *peer) {
  int64_t total = 0;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    char text[64] = "";
    if (peer->threads[i]) {
      proc_read(text, sizeof text, "/proc/%d/task/%ld/schedstat", peer->pid, peer->threads[i]);
    }
    total += strtoll(text, NULL, 10);
  }
  return total;
}

void compilers_note_peer(uint64_t pid) {
  pthread_mutex_lock(&store_lock);
  size_t known = 0;
  while (known < MAX_PEERS && peers[known].pid != (int)pid) {
    known++;
  }
  if (known == MAX_PEERS) {
    // A server may have run for days, and must judge a new client by its own time.
    last_reading = clock_now();
    peers[peers_noted++ % MAX_PEERS] = (struct peer){.pid = (int)pid};
  }
  pthread_mutex_unlock(&store_lock);
}

static void find_threads(struct peer *peer) {
  char text[64];
  snprintf(text, sizeof text, "/proc/%d/task", peer->pid);
  DIR *tasks = opendir(text);
  const struct dirent *task;
  for (int seen = 0; tasks && seen < OLDEST_THREADS && (task = readdir(tasks)); seen++) {
    proc_read(text, sizeof text, "/proc/%d/task/%s/comm", peer->pid, task->d_name);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      if (!peer->threads[i] && strcmp(text, names[i]) == 0) {
        peer->threads[i] = strtol(task->d_name, NULL, 10);
      }
    }
  }
  if (tasks) {
    closedir(tasks);
  }
  peer->is_searched = true;
}

double compilers_share(int64_t now) {
  int64_t total = 0;
  int at_work = 0;
  for (struct peer *peer = peers; peer < peers + MAX_PEERS && peer->pid; peer++) {
    if (!peer->is_searched && !guard.handlers_running) {
      find_threads(peer);
    }
    int64_t before = peer->nanos;
    peer->nanos = nanos_of(peer);
    total += MAX(0, peer->nanos - before);
    at_work += peer->nanos > before;
  }
  cpu_set_t allowed;
  int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  double share = (double)total / cores / (double)MAX(1, now - last_reading);
  last_reading = now;
  return at_work > MAX(ONE_PAIR, cores) ? 0 : share;
}
