// Reads the limits of the machine, the process and its control groups.
#include "exec/machine.h"

#include "value/base.h"

#include <ctype.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/resource.h>
#include <unistd.h>

// The first line of a file, or the first that starts with `prefix`, less the prefix and the line end.
static bool read_line(const char *path, const char *prefix, char *line, int size) {
  FILE *file = fopen(path, "re");
  if (!file) return false;
  bool found = false;
  while (!found && fgets(line, size, file)) found = strncmp(line, prefix, strlen(prefix)) == 0;
  fclose(file);
  if (!found) return false;
  memmove(line, line + strlen(prefix), strlen(line) - strlen(prefix) + 1);
  line[strcspn(line, "\n")] = '\0';
  return true;
}

// A number, or the quotient of two, from a control file; `limit` if that is less or there is none.
static double tighten(double limit, const char *folder, const char *name) {
  char *path = beam_sprintf("/sys/fs/cgroup%s/%s", folder, name), line[64] = "", *rest = line;
  double value = read_line(path, "", line, sizeof line) ? strtod(line, &rest) : 0;
  free(path);
  if (value <= 0) return limit;
  double period = strtod(rest, NULL);
  return BEAM_MIN(limit, period > 0 ? value / period : value);
}

// A group is held to the limits of every group above it.
static double tighten_by_groups(double limit, const char *name) {
  char group[4096];
  if (!read_line("/proc/self/cgroup", "0::", group, sizeof group)) return limit;
  for (char *slash; (slash = strrchr(group, '/')); *slash = '\0')
    if (slash[1]) limit = tighten(limit, group, name);
  return tighten(limit, "", name);
}

int beam_available_cpus(void) {
  cpu_set_t set;
  long count = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
  double share = tighten_by_groups((double)count, "cpu.max");
  return BEAM_MAX((int)(share + 0.5), 1);
}

size_t beam_available_memory(void) {
  double size = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  size = tighten(tighten_by_groups(size, "memory.max"), "/memory", "memory.limit_in_bytes");
  struct rlimit address_space;
  if (getrlimit(RLIMIT_AS, &address_space) == 0) size = BEAM_MIN(size, (double)address_space.rlim_cur / 2);
  return (size_t)size;
}

size_t beam_parse_size(const char *text) {
  static const char units[] = "KMGT";
  char *rest = NULL;
  double size = strtod(text, &rest);
  rest += *rest == ' ';
  const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
  if (unit) size *= (double)((size_t)1 << 10 * (unit - units + 1));
  rest += unit != NULL;
  bool is_whole = !*rest || strcasecmp(rest, "B") == 0 || strcasecmp(rest, "iB") == 0;
  return is_whole && size >= 1 && size < 1e18 ? (size_t)size : 0;
}
