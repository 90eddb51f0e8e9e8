#include "base/proc.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK = 2048 };

size_t proc_read(char *text, size_t room, const char *path, ...) {
  char filled[PATH_ROOM];
  va_list arguments;
  va_start(arguments, path);
  vsnprintf(filled, sizeof filled, path, arguments);
  va_end(arguments);
  int file = open(filled, O_RDONLY | O_CLOEXEC);
  ssize_t length = file < 0 ? 0 : read(file, text, room - 1);
  length = MAX(length, 0);
  text[length] = '\0';
  if (file >= 0) {
    close(file);
  }
  return (size_t)length;
}

size_t proc_count(const char *path, const char *text) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return 0;
  }
  size_t count = 0;
  size_t matched = 0;
  char chunk[CHUNK];
  for (ssize_t length; (length = read(file, chunk, sizeof chunk)) > 0;) {
    for (ssize_t at = 0; at < length; at++) {
      matched = chunk[at] == text[matched] ? matched + 1 : chunk[at] == text[0];
      count += !text[matched];
      matched = text[matched] ? matched : 0;
    }
  }
  close(file);
  return count;
}

void proc_list(const char *path, name_visitor *visit, void *context) {
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) {
    return;
  }
  _Alignas(struct dirent64) char chunk[CHUNK];
  bool goes_on = true;
  for (ssize_t length; goes_on && (length = getdents64(folder, chunk, sizeof chunk)) > 0;) {
    for (ssize_t at = 0; goes_on && at < length;
         at += ((struct dirent64 *)(chunk + at))->d_reclen) {
      goes_on = visit(folder, chunk + at + offsetof(struct dirent64, d_name), context);
    }
  }
  close(folder);
}
