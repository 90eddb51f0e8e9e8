// The library's start, and the calls that install handlers, start programs and end the process.
#include "base/newer.h"
#include "base/options.h"
#include "base/real.h"
#include "stream/family.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void load(void) {
  int before = errno;
  real_resolve();
  options_read();
  family_start();
  errno = before;
}

__attribute__((destructor)) static void unload(void) {
  family_exit();
}

EXPORT void _exit(int status) {
  family_exit();
  REAL(_exit)(status);
  __builtin_unreachable();
}

// A child of vfork() has handlers of its own, but shares the record of them.
static bool shares_record(void) {
  return table_is_live() && !table_is_own();
}

EXPORT int sigaction(int number, const struct sigaction *wanted, struct sigaction *before) {
  if (wanted && shares_record()) {
    return before && guard_sigaction(number, NULL, before) != 0
               ? -1
               : REAL(sigaction)(number, wanted, NULL);
  }
  return guard_sigaction(number, wanted, before);
}

EXPORT sighandler_t signal(int number, sighandler_t handler) {
  sighandler_t before = REAL(signal)(number, handler);
  return shares_record() ? before : guard_after_signal(number, before);
}

EXPORT sighandler_t sysv_signal(int number, sighandler_t handler) {
  sighandler_t before = REAL(sysv_signal)(number, handler);
  return shares_record() ? before : guard_after_signal(number, before);
}

// Makes a call that starts a program, and returns its result if it returns at all.
#define START(start, call)                                                                         \
  family_before_start(start);                                                                      \
  __typeof__(call) result = (call);                                                                \
  family_after_start(start);                                                                       \
  return result

EXPORT int execve(const char *path, char *const words[], char *const variables[]) {
  START(REPLACING, REAL(execve)(path, words, variables));
}

EXPORT int execvpe(const char *name, char *const words[], char *const variables[]) {
  START(REPLACING, REAL(execvpe)(name, words, variables));
}

EXPORT int fexecve(int file, char *const words[], char *const variables[]) {
  START(REPLACING, REAL(fexecve)(file, words, variables));
}

EXPORT int execveat(int folder, const char *path, char *const words[], char *const variables[],
                    int flags) {
  START(REPLACING, REAL(execveat)(folder, path, words, variables, flags));
}

EXPORT int execv(const char *path, char *const words[]) {
  return execve(path, words, environ);
}

EXPORT int execvp(const char *name, char *const words[]) {
  return execvpe(name, words, environ);
}

typedef int executor(const char *path, char *const words[], char *const variables[]);

static int exec_list(executor *execute, const char *path, const char *first, va_list rest,
                     bool has_variables) {
  size_t count = 1;
  va_list counted;
  va_copy(counted, rest);
  for (const char *word = first; word; count++) {
    word = va_arg(counted, const char *);
  }
  va_end(counted);
  char *words[count];
  words[0] = (char *)first;
  for (size_t i = 1; i < count; i++) {
    words[i] = va_arg(rest, char *);
  }
  return execute(path, words, has_variables ? va_arg(rest, char **) : environ);
}

#define LIST_WRAPPER(name, execute, has_variables)                                                 \
  EXPORT int name(const char *path, const char *first, ...) {                                      \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_list(execute, path, first, rest, has_variables);                             \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

LIST_WRAPPER(execl, execve, false)
LIST_WRAPPER(execle, execve, true)
LIST_WRAPPER(execlp, execvpe, false)

EXPORT int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const words[],
                       char *const variables[]) {
  START(BESIDE, REAL(posix_spawn)(pid, path, actions, attributes, words, variables));
}

EXPORT int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                        const posix_spawnattr_t *attributes, char *const words[],
                        char *const variables[]) {
  START(BESIDE, REAL(posix_spawnp)(pid, name, actions, attributes, words, variables));
}

EXPORT int system(const char *command) {
  START(BESIDE, REAL(system)(command));
}

EXPORT FILE *popen(const char *command, const char *mode) {
  START(BESIDE, REAL(popen)(command, mode));
}
