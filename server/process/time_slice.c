#include "server/process/time_slice.h"

#include <linux/sched/types.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LONG_NANOSECONDS 20000000

void time_slice_set(bool is_long) {
    /* A new thread inherits its creator's slice, so the first call always asks. */
    static _Thread_local bool has_asked, was_long;
    if (has_asked && is_long == was_long)
        return;
    has_asked = true;
    was_long = is_long;
    /* Reading first keeps the policy and the nice value that the server was started with. */
    struct sched_attr attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.sched_runtime = is_long ? LONG_NANOSECONDS : 0;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}
