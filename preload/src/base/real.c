#include "base/real.h"

#include <dlfcn.h>
#include <errno.h>

_Atomic(void *) real_calls[REAL_COUNT];
PER_THREAD unsigned real_calls_made;

// Stands for a call that an older C library lacks.
static int missing(void) {
  errno = ENOSYS;
  return -1;
}

void real_resolve(void) {
#define REAL_NAME(name) #name,
  static const char *const names[] = {WRAPPED_CALLS(REAL_NAME)};
  for (int call = 0; call < REAL_COUNT; call++) {
    void *address = dlsym(RTLD_NEXT, names[call]);
    real_calls[call] = address ? address : (void *)missing;
  }
}
