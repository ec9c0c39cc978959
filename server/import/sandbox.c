#include "server/import/sandbox.h"
#include "server/import/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <seccomp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

// clang-format off
static const int harmless_calls[] = {
    SCMP_SYS(read), SCMP_SYS(pread64), SCMP_SYS(write), SCMP_SYS(writev), SCMP_SYS(lseek), SCMP_SYS(fstat),
    SCMP_SYS(close), SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(mprotect),
    SCMP_SYS(madvise), SCMP_SYS(futex), SCMP_SYS(sched_yield), SCMP_SYS(clock_gettime), SCMP_SYS(gettimeofday),
    SCMP_SYS(getrandom), SCMP_SYS(sysinfo), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(rt_sigaction),
    SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(restart_syscall), SCMP_SYS(exit),
    SCMP_SYS(exit_group), SCMP_SYS(sigaltstack),
};
// clang-format on

void sandbox_limit(size_t memory) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* If the server died before that, its end of the pipe is closed. */
    if (poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) != 0)
        _exit(EXIT_FAILURE);
    bool is_limited = setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0;
    /* This counts neither code nor the mapped upload. It would count a sanitizer's terabytes of shadow. */
#ifdef TRIGON_SANITIZED
    (void)memory;
#else
    struct rlimit inherited;
    is_limited &=
        getrlimit(RLIMIT_DATA, &inherited) == 0 &&
        (inherited.rlim_cur <= memory || setrlimit(RLIMIT_DATA, &(struct rlimit){memory, memory}) == 0);
#endif
    if (!is_limited)
        output_fail(FAILURE_OF_READER, "the reader cannot limit its memory: %s", strerror(errno));
}

/* Any other call fails with ENOENT, so to GDAL a file that the upload refers to is simply not there. */
void sandbox_seal(void) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOENT));
    int error = filter ? 0 : -ENOMEM;
    for (size_t index = 0; !error && index < sizeof harmless_calls / sizeof *harmless_calls; index++)
        error = seccomp_rule_add(filter, SCMP_ACT_ALLOW, harmless_calls[index], 0);
    /* RLIMIT_DATA counts neither shared memory nor stacks. */
    if (!error)
        error = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(mmap), 1,
                                 SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_SHARED | MAP_GROWSDOWN, 0));
    /* These are how the C library does fstat, getrlimit and abort. */
    if (!error)
        error = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(newfstatat), 1,
                                 SCMP_A3(SCMP_CMP_EQ, AT_EMPTY_PATH, 0));
    if (!error)
        error = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(prlimit64), 1, SCMP_A2(SCMP_CMP_EQ, 0, 0));
    if (!error)
        error = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1,
                                 SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid(), 0));
    if (!error)
        error = seccomp_load(filter);
    if (error)
        output_fail(FAILURE_OF_READER, "the reader does not run without seccomp, which failed: %s",
                    strerror(-error));
    seccomp_release(filter);
}
