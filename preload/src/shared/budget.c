#include "shared/budget.h"

#include "base/log.h"
#include "base/proc.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statfs.h>

// The adapter's Budget and Cgroup give the reasons for these.
enum { PLENTY_BYTES = 256 << 20, LEAST_PARTS = 8, PARTS_PER_PROCESS = 2, MAX_TEXT = 4096 };
#define UNLIMITED (INT64_C(1) << 62)
#define READING_NANOS (10 * MILLISECOND)

int64_t budget_used;

// The files of one version of cgroups.
struct cgroup_files {
  const char *line_in_proc;
  const char *mount;
  const char *limits[2];
  const char *usage;
  const char *cached[2];
};

static const struct cgroup_files versions[] = {{":memory:",
                                                "/sys/fs/cgroup/memory",
                                                {"memory.limit_in_bytes", "memory.limit_in_bytes"},
                                                "memory.usage_in_bytes",
                                                {"\ntotal_inactive_file ", "\ntotal_active_file "}},
                                               {"0::",
                                                "/sys/fs/cgroup",
                                                {"memory.max", "memory.high"},
                                                "memory.current",
                                                {"\ninactive_file ", "\nactive_file "}}};

static int64_t number_in(const char *group, const char *file, int64_t otherwise) {
  char text[32];
  proc_read(text, sizeof text, "%s/%s", group, file);
  return isdigit((unsigned char)*text) ? strtoll(text, NULL, 10) : otherwise;
}

static int64_t left_in(const struct cgroup_files *files, const char *group) {
  int64_t hard = number_in(group, files->limits[0], UNLIMITED);
  int64_t soft = number_in(group, files->limits[1], UNLIMITED);
  int64_t limit = MIN(hard, soft);
  if (limit >= UNLIMITED) {
    return UNLIMITED;
  }
  int64_t left = limit - number_in(group, files->usage, limit);
  static char stat[MAX_TEXT];
  proc_read(stat, sizeof stat, "%s/memory.stat", group);
  for (size_t i = 0; i < COUNT_OF(files->cached); i++) {
    const char *line = strstr(stat, files->cached[i]);
    left += line ? strtoll(line + strlen(files->cached[i]), NULL, 10) : 0;
  }
  return MAX(left, 0);
}

// In a container the mount begins at the process's own group, which the walk upwards reaches.
static int64_t cgroup_share(void) {
  static char group[MAX_TEXT];
  static char text[MAX_TEXT / 2];
  proc_read(text, sizeof text, "/proc/self/cgroup");
  const struct cgroup_files *files = &versions[strstr(text, versions[0].line_in_proc) ? 0 : 1];
  const char *line = strstr(text, files->line_in_proc);
  const char *own = line ? line + strlen(files->line_in_proc) : "";
  snprintf(group, sizeof group, "%s%.*s/", files->mount, (int)strcspn(own, "\n"), own);
  int64_t share = UNLIMITED;
  int64_t processes = 0;
  for (char *end; (end = strrchr(group, '/')) >= group + strlen(files->mount);) {
    snprintf(end, sizeof group - (size_t)(end - group), "/cgroup.procs");
    processes = processes ? processes : (int64_t)proc_count(group, "\n");
    *end = '\0';
    int64_t left = left_in(files, group);
    if (left < UNLIMITED) {
      share = MIN(share, left / MAX(LEAST_PARTS, PARTS_PER_PROCESS * processes));
    }
  }
  return share;
}

static int64_t limit(void) {
  static int64_t share;
  static int64_t next_reading;
  int64_t now = clock_now();
  if (now >= next_reading) {
    next_reading = now + READING_NANOS;
    share = cgroup_share();
  }
  return MIN(options.memory_bytes, share);
}

// What is free beyond the part that stays for other programs.
static int64_t room_in_shm_dir(void) {
  struct statfs found;
  if (statfs(options.shm_dir, &found) != 0) {
    return 0;
  }
  int64_t total = (int64_t)found.f_blocks * found.f_bsize;
  // A tmpfs without a limit reports no blocks at all.
  return total == 0 ? UNLIMITED
                    : (int64_t)found.f_bavail * found.f_bsize -
                          MIN(total / 2, MAX(PLENTY_BYTES, budget_used));
}

bool budget_can_charge(size_t bytes) {
  return budget_used + (int64_t)bytes <= limit();
}

bool budget_has_room_for(size_t bytes) {
  if (!budget_can_charge(bytes) || !budget_allows_file_of(bytes)) {
    return false;
  }
  bool fits = (int64_t)bytes <= room_in_shm_dir();
  if (!fits) {
    log_staying_on_tcp("is too full as shm-dir", options.shm_dir, 0);
  }
  return fits;
}

bool budget_can_spare(size_t bytes) {
  int64_t wanted = 2 * (budget_used + (int64_t)bytes);
  return wanted <= limit() && wanted <= room_in_shm_dir();
}

bool budget_is_overdrawn(void) {
  return budget_used / 2 > limit();
}

bool budget_allows_file_of(size_t length) {
  struct rlimit most;
  return getrlimit(RLIMIT_FSIZE, &most) == 0 && length <= most.rlim_cur;
}

int budget_reserve(int file, size_t offset, size_t length) {
  return budget_allows_file_of(offset + length)
             ? -posix_fallocate(file, (off_t)offset, (off_t)length)
             : -EFBIG;
}
