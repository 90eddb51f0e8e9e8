#include "shared/place.h"

#include "base/log.h"
#include "base/proc.h"
#include "shared/status.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

struct place place;
pthread_mutex_t store_lock = BRIEF_LOCK;

static bool is_for_group(void) {
  return options.group != NO_GROUP;
}

void place_path(char path[PATH_ROOM], const char *prefix, uint64_t id) {
  snprintf(path, PATH_ROOM, "%s/%s-%" PRIx64, place.folder, prefix, id);
}

void place_offer_path(char path[PATH_ROOM], const struct endpoint *one,
                      const struct endpoint *other) {
  char names[2][ENDPOINT_TEXT];
  endpoint_name(one, names[0]);
  endpoint_name(other, names[1]);
  int low = strcmp(names[0], names[1]) < 0 ? 0 : 1;
  snprintf(path, PATH_ROOM, "%s/offer-%" PRIu64 "-%s-%s", place.folder, place.network, names[low],
           names[1 - low]);
}

int place_create(const char *path) {
  int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file >= 0) {
    fchmod(file, is_for_group() ? 0660 : 0600);
  }
  return file;
}

void place_remove(const char *path, ino_t inode) {
  struct stat found;
  if (lstat(path, &found) == 0 && found.st_ino == inode) {
    unlink(path);
  }
}

bool place_read_offer(int file, struct header *offer) {
  memset(offer, 0, sizeof *offer);
  return pread(file, offer, sizeof *offer, 0) >= (ssize_t)offsetof(struct header, boot) &&
         offer->magic == SEGMENT_MAGIC;
}

// Holds a lock while it removes the file, so that an owner that has just made it starts again.
static bool is_alive(uint64_t id, bool removes_if_dead) {
  char path[PATH_ROOM];
  place_path(path, "agent", id);
  int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) {
    return errno != ENOENT;
  }
  bool alive = fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK}) != 0;
  if (!alive && removes_if_dead) {
    unlink(path);
  }
  close(file);
  return alive;
}

bool place_is_alive(uint64_t id) {
  return is_alive(id, false);
}

static bool has_prefix(const char *name, const char *prefix) {
  return strncmp(name, prefix, strlen(prefix)) == 0;
}

static uint64_t id_in(const char *name) {
  const char *dash = strchr(name, '-');
  return dash ? strtoull(dash + 1, NULL, 16) : 0;
}

static bool sweep_process(int folder, const char *name, void *someone_died) {
  uint64_t id = id_in(name);
  if (has_prefix(name, "agent-")) {
    *(bool *)someone_died |= !is_alive(id, true);
  } else if (has_prefix(name, "draft-") && !place_is_alive(id)) {
    unlinkat(folder, name, 0);
  }
  return true;
}

static bool sweep_offer(int folder, const char *name, void *unused) {
  (void)unused;
  int file = has_prefix(name, "offer-")
                 ? openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                 : -1;
  struct header offer;
  if (file >= 0 && (!place_read_offer(file, &offer) || !place_is_alive(offer.offerer_id))) {
    unlinkat(folder, name, 0);
  }
  if (file >= 0) {
    close(file);
  }
  return true;
}

static bool is_no_other_process(int folder, const char *name, void *is_deserted) {
  (void)folder;
  *(bool *)is_deserted = !has_prefix(name, "agent-") || id_in(name) == place.id;
  return *(bool *)is_deserted;
}

bool place_is_deserted(void) {
  bool is_deserted = false;
  proc_list(place.folder, is_no_other_process, &is_deserted);
  return is_deserted;
}

// Removes what killed processes have left.
static void sweep(void) {
  bool someone_died = false;
  proc_list(place.folder, sweep_process, &someone_died);
  if (someone_died) {
    proc_list(place.folder, sweep_offer, NULL);
  }
}

// A group's folder appears with its mode in place, or another member would refuse it.
static int make_folder(void) {
  if (!is_for_group()) {
    return (int)or_errno(mkdir(place.folder, 0700));
  }
  char draft[PATH_ROOM];
  snprintf(draft, sizeof draft, "%s.XXXXXX", place.folder);
  if (!mkdtemp(draft)) {
    return -errno;
  }
  bool made = (getegid() == options.group || chown(draft, (uid_t)-1, options.group) == 0) &&
              chmod(draft, S_ISGID | 0770) == 0 &&
              renameat2(AT_FDCWD, draft, AT_FDCWD, place.folder, RENAME_NOREPLACE) == 0;
  int error = made ? 0 : errno;
  if (!made) {
    rmdir(draft);
  }
  return -error;
}

// Anybody can give the group to a new folder where the parent hands it down.
static bool parent_hands_group_to_all(void) {
  struct stat parent;
  return stat(options.shm_dir, &parent) != 0 ||
         (parent.st_gid == options.group && (parent.st_mode & S_ISGID) &&
          (parent.st_mode & S_IWOTH));
}

// Whoever can enter the folder can read and forge this process's traffic.
static const char *flaw_of(const struct stat *folder) {
  if (!S_ISDIR(folder->st_mode)) {
    return "is a link or a file, not a folder";
  }
  if (!is_for_group()) {
    return folder->st_uid != geteuid()               ? "belongs to another user"
           : (folder->st_mode & (S_IRWXG | S_IRWXO)) ? "is open to other users"
                                                     : NULL;
  }
  return folder->st_gid != options.group                            ? "belongs to another group"
         : (folder->st_mode & (S_ISGID | 0777)) != (S_ISGID | 0770) ? "does not have mode 2770"
         : parent_hands_group_to_all() ? "could have been made by anybody"
                                       : NULL;
}

static bool ready_folder(void) {
  snprintf(place.folder, sizeof place.folder, is_for_group() ? "%s/shunt-group-%u" : "%s/shunt-%u",
           options.shm_dir, is_for_group() ? options.group : geteuid());
  struct stat folder;
  if (lstat(place.folder, &folder) != 0) {
    int error = -make_folder();
    if (lstat(place.folder, &folder) != 0) {
      log_staying_on_tcp("cannot be made in shm-dir", place.folder, error);
      return false;
    }
  }
  const char *flaw = flaw_of(&folder);
  if (flaw) {
    log_staying_on_tcp(flaw, place.folder, 0);
  }
  return !flaw;
}

static bool learn_identity(void) {
  static const char namespace[] = "/proc/self/ns/net";
  struct stat network;
  uint64_t id = 0;
  if (stat(namespace, &network) != 0 || getrandom(&id, sizeof id, GRND_NONBLOCK) != sizeof id) {
    log_staying_on_tcp("cannot be read", namespace, errno);
    return false;
  }
  char boot[9];
  proc_read(boot, sizeof boot, "/proc/sys/kernel/random/boot_id");
  place.boot = strtoull(boot, NULL, 16);
  place.network = network.st_ino;
  place.id = id;
  return true;
}

bool place_enter(void) {
  if (!ready_folder() || (!place.id && !learn_identity())) {
    return false;
  }
  if (status_is_shown()) {
    return true;
  }
  int error = -status_show();
  if (!error) {
    sweep();
  } else if (error != ECANCELED) {
    log_staying_on_tcp("cannot take this process's file", place.folder, error);
  }
  return !error;
}
