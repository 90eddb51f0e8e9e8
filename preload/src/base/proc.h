// Small readers of the kernel's files. Unlike stdio and opendir(), they allocate nothing.
#pragma once

#include "base/basics.h"

// Reads the start of a file as a string, which is empty if that fails. Returns its length.
__attribute__((format(printf, 3, 4))) size_t proc_read(char *text, size_t room, const char *path,
                                                       ...);

// How often a short text occurs in a file of any size.
size_t proc_count(const char *path, const char *text);

// Shows each name in a folder to `visit`, for as long as that returns true.
typedef bool name_visitor(int folder, const char *name, void *context);
void proc_list(const char *path, name_visitor *visit, void *context);
