// Reads one SHUNT_ variable as the agents do. A bad value ends the process with status 2.
#pragma once

#include "base/basics.h"

#include <sys/types.h>

_Noreturn void setting_refuse(const char *variable, const char *problem);

// Scripts may have their own, such as SHUNT_HOME, so only a near miss of an option is an error.
void setting_refuse_misspelt(void);

// A stripped copy, or NULL if it is unset or empty.
const char *setting_text(const char *variable);

const char *setting_path(const char *variable, const char *otherwise);
bool setting_bool(const char *variable, bool otherwise);
int64_t setting_size(const char *variable, int64_t otherwise);
int64_t setting_nanos(const char *variable, int64_t otherwise);
gid_t setting_group(const char *variable);

// The value's position among `words`, which a comma and a space separate.
int setting_choice(const char *variable, const char *words, int otherwise);

// A checked list such as 5432+9000-9100, or NULL.
const char *setting_ports(const char *variable);

// 1 or 0, and -1 if the list is malformed.
int setting_has_port(const char *list, long port);
