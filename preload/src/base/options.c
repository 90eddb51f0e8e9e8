#include "base/options.h"

#include "base/setting.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

struct options options;

// A batch script has Slurm's rank 0 too, but no step of its own.
static const char *slurm_rank(void) {
  const char *rank = getenv("SLURM_PROCID");
  const char *step = getenv("SLURM_STEP_ID");
  bool in_step = step && *step && strtoul(step, NULL, 10) <= INT_MAX;
  return rank && (in_step || strcmp(rank, "0") != 0) ? rank : NULL;
}

static const char *default_name(void) {
  static char name[NAME_MAX];
  const char *ranks[] = {getenv("OMPI_COMM_WORLD_RANK"), getenv("PMI_RANK"), getenv("PMIX_RANK"),
                         slurm_rank()};
  for (size_t i = 0; i < COUNT_OF(ranks); i++) {
    if (ranks[i] && *ranks[i]) {
      snprintf(name, sizeof name, "rank-%s", ranks[i]);
      return name;
    }
  }
  snprintf(name, sizeof name, "%s", program_invocation_short_name);
  return name;
}

static size_t ring_bytes(size_t otherwise) {
  int64_t bytes = setting_size("SHUNT_RING", (int64_t)otherwise);
  if (bytes < MIN_RING || bytes > MAX_RING || (bytes & (bytes - 1))) {
    setting_refuse("SHUNT_RING", "it takes a power of two from 64 to 256m");
  }
  return (size_t)bytes;
}

void options_read(void) {
  // A set-user-id program must not take its caller's word for where to write.
  if (getauxval(AT_SECURE)) {
    return;
  }
  setting_refuse_misspelt();
  options.backoff = setting_bool("SHUNT_BACKOFF", true);
  options.log = setting_choice("SHUNT_LOG", "off, error, warn, info, debug", LOG_WARN);
  options.pair = setting_choice("SHUNT_PAIR", "busy, always, never", PAIR_BUSY);
  options.spin_nanos = setting_nanos("SHUNT_SPIN", 100 * MICROSECOND);
  options.contact_nanos = setting_nanos("SHUNT_CONTACT", 5 * MILLISECOND);
  options.memory_bytes = setting_size("SHUNT_MEMORY", 256 << 20);
  options.ring_bytes = ring_bytes(256 << 10);
  options.bulk_ring_bytes = ring_bytes(4 << 20);
  options.group = setting_group("SHUNT_GROUP");
  options.log_file = setting_path("SHUNT_LOG_FILE", NULL);
  options.shm_dir = setting_path("SHUNT_SHM_DIR", "/dev/shm");
  options.ports = setting_ports("SHUNT_PORTS");
  options.skip_ports = setting_ports("SHUNT_SKIP_PORTS");
  const char *name = setting_text("SHUNT_NAME");
  const char *glob = setting_text("SHUNT_PROCESSES");
  options.name = name ? name : default_name();
  bool selected = !glob || fnmatch(glob, options.name, FNM_NOESCAPE) == 0 ||
                  (!name && fnmatch(glob, program_invocation_short_name, FNM_NOESCAPE) == 0);
  options.active = setting_bool("SHUNT_ENABLED", true) && selected;
}

static bool has_either(const char *ports, int one, int other) {
  return setting_has_port(ports, one) > 0 || setting_has_port(ports, other) > 0;
}

bool options_handle(int local_port, int peer_port) {
  return (!options.ports || has_either(options.ports, local_port, peer_port)) &&
         (!options.skip_ports || !has_either(options.skip_ports, local_port, peer_port));
}
