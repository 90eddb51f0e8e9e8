#include "base/proc.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

size_t proc_read(char *text, size_t room, const char *path, ...) {
  char filled[PATH_MAX];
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
  size_t count = 0;
  FILE *file = fopen(path, "re");
  char line[PATH_MAX];
  while (file && fgets(line, sizeof line, file)) {
    count += strstr(line, text) != NULL;
  }
  if (file) {
    fclose(file);
  }
  return count;
}
