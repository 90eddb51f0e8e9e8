#include "shared/status.h"

#include "base/log.h"
#include "shared/budget.h"
#include "shared/place.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SIZE = 4 << 20, MAX_SLOTS = MAX_SIZE / sizeof(struct status_slot), MAX_TRIES = 3 };

_Atomic(struct status *) status;

static char path[PATH_ROOM];
static ino_t inode;
static size_t size;
static bool removed;
static atomic_bool mended;
static uint64_t last_number;
static size_t slots_made;
static size_t free_count;
static uint16_t free_slots[MAX_SLOTS];

bool status_is_shown(void) {
  char wanted[PATH_ROOM];
  place_path(wanted, "agent", place.id);
  struct stat found;
  return status && !mended && lstat(wanted, &found) == 0 && found.st_ino == inode &&
         (size_t)found.st_size >= size;
}

// A sweeper may take the file for a dead one between its creation and the lock.
static int create_locked(void) {
  for (int tries = 0; tries < MAX_TRIES; tries++) {
    unlink(path);
    int file = place_create(path);
    if (file < 0) {
      return -errno;
    }
    struct stat made;
    if (fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 &&
        fstat(file, &made) == 0 && made.st_nlink > 0) {
      inode = made.st_ino;
      return file;
    }
    close(file);
  }
  return -EAGAIN;
}

static void describe_process(void) {
  status->version = STATUS_VERSION;
  status->kind = STATUS_OF_LIBRARY;
  status->pid = (uint64_t)getpid();
  status->network_length = (uint64_t)sprintf(status->network, "%" PRIu64, place.network);
  log_fill_in_pid(status->name, sizeof status->name, options.name);
  status->name_length = strnlen(status->name, sizeof status->name);
  status->magic = STATUS_MAGIC;
}

static int map_in_place_of_last(int file) {
  size = MAX(size, PAGE);
  int error = -budget_reserve(file, 0, size);
  if (error) {
    return -error;
  }
  if (status) {
    // It fails if the last file was truncated, and then those connections are no longer listed.
    (void)!pwrite(file, status, size, 0);
  }
  void *mapped = mmap(status, MAX_SIZE, PROT_READ | PROT_WRITE,
                      MAP_SHARED | (status ? MAP_FIXED : 0), file, 0);
  if (mapped == MAP_FAILED) {
    return -errno;
  }
  // A child would keep the lock after this process has died.
  madvise(mapped, MAX_SIZE, MADV_DONTFORK);
  status = mapped;
  mended = false;
  describe_process();
  return 0;
}

int status_show(void) {
  if (removed) {
    return -ECANCELED;
  }
  place_remove(path, inode);
  place_path(path, "agent", place.id);
  int file = create_locked();
  if (file < 0) {
    return file;
  }
  int result = map_in_place_of_last(file);
  if (result < 0) {
    unlink(path);
  }
  close(file);
  return result;
}

static bool grow(void) {
  int file = size < MAX_SIZE ? open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC) : -1;
  if (file < 0) {
    return false;
  }
  bool grown = budget_reserve(file, size, size) == 0;
  size += grown ? size : 0;
  close(file);
  return grown;
}

struct status_slot *status_list(const struct endpoint *local, const struct endpoint *peer) {
  if (!status ||
      (free_count == 0 && offsetof(struct status, slots[slots_made]) >= size && !grow())) {
    return NULL;
  }
  struct status_slot *slot = &status->slots[free_count ? free_slots[--free_count] : slots_made++];
  char text[2 * ENDPOINT_TEXT];
  endpoint_text(local, text);
  size_t length = strlen(text);
  text[length++] = ' ';
  endpoint_text(peer, text + length);
  memset(slot, 0, sizeof *slot);
  memcpy(slot->endpoints, text, strlen(text));
  slot->endpoints_length = strlen(text);
  publish(&slot->reason, REASON_NOT_BUSY);
  publish(&slot->number, ++last_number);
  return slot;
}

void status_unlist(struct status_slot *slot) {
  publish(&slot->number, 0);
  free_slots[free_count++] = (uint16_t)(slot - status->slots);
}

void status_remove(bool for_good) {
  removed |= for_good;
  if (status) {
    place_remove(path, inode);
  }
}

void status_forget(void) {
  status = NULL;
  place.id = 0;
  path[0] = '\0';
  size = slots_made = free_count = 0;
}

bool status_mend(void *address) {
  if (!status || (uintptr_t)address - (uintptr_t)status >= MAX_SIZE) {
    return false;
  }
  mended = true;
  return mmap(status, MAX_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
              0) != MAP_FAILED;
}
