// What the kernel's files tell of this process.
#pragma once

#include "base/basics.h"

// Reads the start of a file as a string, which is empty if that fails. Returns its length.
__attribute__((format(printf, 3, 4))) size_t proc_read(char *text, size_t room, const char *path,
                                                       ...);

// How often a text occurs in a file of any size.
size_t proc_count(const char *path, const char *text);
