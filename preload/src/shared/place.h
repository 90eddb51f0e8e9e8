// The folder in which processes meet. Its functions need the store's lock.
#pragma once

#include "shared/endpoint.h"
#include "shared/layout.h"

#include <sys/types.h>

struct place {
  char folder[MAX_OPTION_PATH + 32];
  uint64_t id;
  uint64_t boot;
  uint64_t network;
};

// Valid after place_enter() has succeeded.
extern struct place place;

// Guards the place, the status file, the segments and their budget.
extern pthread_mutex_t store_lock;

// Readies the folder, which may have been emptied, or be another after a change of user.
bool place_enter(void);

void place_path(char path[PATH_ROOM], const char *prefix, uint64_t id);
void place_offer_path(char path[PATH_ROOM], const struct endpoint *one,
                      const struct endpoint *other);

// A new file that all who may enter the folder can use, or -1.
int place_create(const char *path);

bool place_is_alive(uint64_t id);

// Whether no other process has a file here.
bool place_is_deserted(void);

// Removes a name, unless it has come to stand for another file.
void place_remove(const char *path, ino_t inode);

// False if the file is no offer of any version.
bool place_read_offer(int file, struct header *offer);
