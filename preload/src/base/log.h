// The library's messages, in the agents' form. A thread calls these only while it is inside.
#pragma once

#include "base/options.h"

__attribute__((format(printf, 2, 3))) void log_line(enum log_level level, const char *format, ...);

// Warns only the first time. `error` is an errno, or 0.
void log_staying_on_tcp(const char *problem, const char *path, int error);

// Copies the text with this process's id in place of %p.
void log_fill_in_pid(char *filled, size_t room, const char *text);
