#include "server/process/resources.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

#define CGROUP_MOUNT "/sys/fs/cgroup"

/* The first or second word of a control file. NaN stands for no limit: no file, "max" or -1. */
static double read_number(const char *folder, const char *name, int word) {
    char path[PATH_MAX + 32], words[2][32] = {"", ""};
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NAN;
    int count = fscanf(file, "%31s %31s", words[0], words[1]);
    (void)fclose(file);
    double number = word < count ? strtod(words[word], NULL) : 0;
    return number > 0 ? number : NAN;
}

static double cpu_limit(const char *folder) {
    return fmin(read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1),
                read_number(folder, "cpu.cfs_quota_us", 0) / read_number(folder, "cpu.cfs_period_us", 0));
}

static double memory_limit(const char *folder) {
    return fmin(read_number(folder, "memory.max", 0), read_number(folder, "memory.limit_in_bytes", 0));
}

/* Every ancestor's limit binds too. A container may see only the top of its path, mounted as the root. */
static double least_along(const char *controllers, const char *group, double (*limit)(const char *folder)) {
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, CGROUP_MOUNT "/%s%s", controllers, group);
    double least = NAN;
    for (; strlen(folder) > strlen(CGROUP_MOUNT); *strrchr(folder, '/') = '\0')
        least = fmin(least, limit(folder));
    return least;
}

/* Lines are "id:controllers:group"; the controllers name the folder in version 1 and are empty in 2. */
static double least_in_cgroups(double (*limit)(const char *folder)) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return NAN;
    double least = NAN;
    char line[PATH_MAX / 2];
    while (fgets(line, sizeof line, file)) {
        char *rest = line;
        (void)strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group)
            least = fmin(least, least_along(controllers, group, limit));
    }
    (void)fclose(file);
    return least;
}

/* sched_getaffinity fails on a machine with more processors than a cpu_set_t holds. */
static double allowed_cpus(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return fmax(1, (double)sysconf(_SC_NPROCESSORS_ONLN));
}

size_t resources_cpus(void) {
    return (size_t)ceil(fmin(allowed_cpus(), least_in_cgroups(cpu_limit)));
}

size_t resources_memory(void) {
    return (size_t)fmin((double)uv_get_total_memory(), least_in_cgroups(memory_limit));
}

size_t resources_claim_files(void) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    struct rlimit raised = {files.rlim_max, files.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : files.rlim_cur;
}
