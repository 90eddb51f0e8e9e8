#include "base/log.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINE = 1024 };

void log_fill_in_pid(char *filled, size_t room, const char *text) {
  const char *mark = strstr(text, "%p");
  if (mark) {
    snprintf(filled, room, "%.*s%d%s", (int)(mark - text), text, getpid(), mark + 2);
  } else {
    snprintf(filled, room, "%s", text);
  }
}

// Under inetd, standard error is the connection itself.
static bool is_tcp(int fd) {
  int value = 0;
  return getsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &value, &(socklen_t){sizeof value}) == 0;
}

// No descriptor is kept, as a daemon closes those that it does not know.
static void append(const char *line, size_t length) {
  int file = -1;
  if (options.log_file) {
    char path[PATH_ROOM];
    log_fill_in_pid(path, sizeof path, options.log_file);
    file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  }
  if (file >= 0 || !is_tcp(STDERR_FILENO)) {
    (void)!write(file >= 0 ? file : STDERR_FILENO, line, length);
  }
  if (file >= 0) {
    close(file);
  }
}

void log_line(enum log_level level, const char *format, ...) {
  static const char *const levels[] = {"", "ERROR", "WARN", "INFO", "DEBUG"};
  if (level > options.log) {
    return;
  }
  char name[NAME_MAX];
  log_fill_in_pid(name, sizeof name, options.name);
  char line[MAX_LINE];
  size_t length = (size_t)snprintf(line, sizeof line, "shunt %s [%s] ", levels[level], name);
  va_list arguments;
  va_start(arguments, format);
  length += (size_t)vsnprintf(line + length, sizeof line - length, format, arguments);
  va_end(arguments);
  length = MIN(length, sizeof line - 1);
  line[length] = '\n';
  append(line, length + 1);
}

void log_staying_on_tcp(const char *problem, const char *path, int error) {
  static atomic_bool warned;
  log_line(atomic_exchange(&warned, true) ? LOG_DEBUG : LOG_WARN, "%s %s%s%s; staying on TCP", path,
           problem, error ? ": " : "", error ? strerrordesc_np(error) : "");
}
