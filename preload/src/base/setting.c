#include "base/setting.h"

#include <ctype.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BAD_OPTION = 2, MAX_KEY = 32, MAX_PORT = 65535 };

static const char prefix[] = "SHUNT_";

// All of the agents' options, as one environment serves them and the library.
static const char *const keys[] = {
    "ENABLED",    "PROCESSES", "NAME",     "PORTS",           "SKIP_PORTS", "NIO",
    "REDIRECT",   "LOG",       "LOG_FILE", "TRACE",           "PAYLOAD",    "TRACE_LIMIT",
    "TRACE_ROLL", "TRACE_FOR", "PRINT",    "SPLIT",           "FAULTS",     "SEED",
    "STRICT",     "PAIR",      "SPIN",     "BACKOFF",         "CONTACT",    "RING",
    "MEMORY",     "SHM_DIR",   "GROUP",    "CONNECT_RETRIES", "PLAINTEXT",  "REQUESTS"};

void setting_refuse(const char *variable, const char *problem) {
  dprintf(STDERR_FILENO, "shunt: bad value '%s' for %s: %s\n", getenv(variable), variable, problem);
  _exit(BAD_OPTION);
}

// Whether so many edits make one word of the other. Swapping two neighbours counts as one.
static bool is_near(const char *typed, const char *key, int edits) { // NOLINT(misc-no-recursion)
  for (; *typed && *typed == *key; typed++) {
    key++;
  }
  if (edits == 0 || !*typed || !*key) {
    return strlen(typed) + strlen(key) <= (size_t)edits;
  }
  return is_near(typed + 1, key, edits - 1) || is_near(typed, key + 1, edits - 1) ||
         is_near(typed + 1, key + 1, edits - 1) ||
         (typed[0] == key[1] && typed[1] == key[0] && is_near(typed + 2, key + 2, edits - 1));
}

static void refuse_if_misspelt(const char *typed) {
  for (int edits = 0; edits <= (strlen(typed) > 5 ? 2 : 1); edits++) {
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
      if (is_near(typed, keys[i], edits)) {
        if (edits == 0) {
          return;
        }
        dprintf(STDERR_FILENO, "shunt: unknown option '%s%s'; did you mean '%s%s'?\n", prefix,
                typed, prefix, keys[i]);
        _exit(BAD_OPTION);
      }
    }
  }
}

void setting_refuse_misspelt(void) {
  for (char **entry = environ; entry && *entry; entry++) {
    const char *equals = strncmp(*entry, prefix, strlen(prefix)) == 0 ? strchr(*entry, '=') : NULL;
    if (equals && equals[1]) {
      const char *key = *entry + strlen(prefix);
      char typed[MAX_KEY];
      snprintf(typed, sizeof typed, "%.*s", (int)(equals - key), key);
      refuse_if_misspelt(typed);
    }
  }
}

// Not from malloc, whose arena a program may count on having to itself so early.
static const char *keep(const char *variable, const char *head, const char *text, size_t length) {
  static char texts[4 * PATH_MAX];
  static size_t used;
  char *kept = texts + used;
  used += 1 + (size_t)snprintf(kept, sizeof texts - used, "%s%.*s", head, (int)length, text);
  if (used > sizeof texts) {
    setting_refuse(variable, "it is too long");
  }
  return kept;
}

const char *setting_text(const char *variable) {
  const char *text = getenv(variable);
  if (!text || !*text) {
    return NULL;
  }
  text += strspn(text, " \t\r\n");
  size_t length = strlen(text);
  while (length > 0 && isspace((unsigned char)text[length - 1])) {
    length--;
  }
  if (length == 0) {
    setting_refuse(variable, "expected a value");
  }
  return keep(variable, "", text, length);
}

static const char *whole_path(const char *variable, const char *path) {
  if (*path == '/') {
    return path;
  }
  if (*path != '~') {
    // A daemon changes its working directory.
    char here[PATH_MAX + 1] = "";
    size_t length = getcwd(here, PATH_MAX) ? strlen(here) : 0;
    here[length] = length ? '/' : '\0';
    return keep(variable, here, path, strlen(path));
  }
  const char *home = getenv("HOME");
  if ((path[1] && path[1] != '/') || !home || !*home) {
    setting_refuse(variable, "cannot tell which home it means: give the whole path");
  }
  return keep(variable, home, path + 1, strlen(path + 1));
}

const char *setting_path(const char *variable, const char *otherwise) {
  const char *typed = setting_text(variable);
  const char *path = typed ? whole_path(variable, typed) : otherwise;
  if (path && strlen(path) > MAX_OPTION_PATH) {
    setting_refuse(variable, "the whole path may have at most 255 bytes");
  }
  return path;
}

static int position_among(const char *word, const char *words) {
  for (int position = 0; *words; position++) {
    size_t length = strcspn(words, ",");
    if (strlen(word) == length && strncasecmp(word, words, length) == 0) {
      return position;
    }
    words += length + strspn(words + length, ", ");
  }
  return -1;
}

int setting_choice(const char *variable, const char *words, int otherwise) {
  const char *text = setting_text(variable);
  int position = text ? position_among(text, words) : otherwise;
  if (position < 0) {
    setting_refuse(variable, keep(variable, "it takes ", words, strlen(words)));
  }
  return position;
}

bool setting_bool(const char *variable, bool otherwise) {
  return setting_choice(variable, "false, true, no, yes, off, on, 0, 1", otherwise) % 2;
}

// Reads a number and a unit. `units` lists the spellings of each of the `scales`.
static int64_t scaled(const char *variable, int64_t otherwise, const char *const *units,
                      const int64_t *scales, const char *expected) {
  const char *text = setting_text(variable);
  if (!text) {
    return otherwise;
  }
  char *end = NULL;
  double number = strtod(text, &end);
  bool is_plain = end > text && end == text + strspn(text, "0123456789.");
  const char *unit = end + strspn(end, " ");
  for (size_t i = 0; is_plain && units[i]; i++) {
    if (position_among(unit, units[i]) >= 0 && number * (double)scales[i] < 0x1p60) {
      return (int64_t)(number * (double)scales[i] * (1 + 0x1p-52));
    }
  }
  setting_refuse(variable, expected);
}

int64_t setting_size(const char *variable, int64_t otherwise) {
  static const char *const units[] = {
      ", b", "k, kb, ki, kib", "m, mb, mi, mib", "g, gb, gi, gib", "t, tb, ti, tib", NULL};
  static const int64_t scales[] = {1, 1 << 10, 1 << 20, 1 << 30, INT64_C(1) << 40};
  return scaled(variable, otherwise, units, scales, "expected a size such as 65536, 64k or 16m");
}

int64_t setting_nanos(const char *variable, int64_t otherwise) {
  static const char *const units[] = {"ns", "us, µs, μs", "ms", "s, sec", "m, min", "h", NULL};
  static const int64_t scales[] = {1, MICROSECOND, MILLISECOND, SECOND, 60 * SECOND, 3600 * SECOND};
  return scaled(variable, otherwise, units, scales,
                "expected a duration with a unit, such as 500ns, 100us, 5ms or 2s");
}

gid_t setting_group(const char *variable) {
  const char *name = setting_text(variable);
  const struct group *group = name ? getgrnam(name) : NULL;
  if (!name || group) {
    return group ? group->gr_gid : (gid_t)-1;
  }
  unsigned long number = strtoul(name, NULL, 10);
  if (name[strspn(name, "0123456789")] || number > INT_MAX) {
    setting_refuse(variable, "no group has that name");
  }
  return (gid_t)number;
}

int setting_has_port(const char *list, long port) {
  int found = 0;
  char *end = NULL;
  do {
    long first = strtol(end ? end + 1 : list, &end, 10);
    end += strspn(end, " ");
    long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
    end += strspn(end, " ");
    if (first < 1 || last < first || last > MAX_PORT) {
      return -1;
    }
    found |= port >= first && port <= last;
  } while (*end == '+' || *end == ',');
  return *end ? -1 : found;
}

const char *setting_ports(const char *variable) {
  const char *list = setting_text(variable);
  if (list && setting_has_port(list, 0) < 0) {
    setting_refuse(variable, "expected ports from 1 to 65535, such as 5432+9000-9100");
  }
  return list;
}
