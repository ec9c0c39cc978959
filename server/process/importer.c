#include "server/process/importer.h"
#include "api/base/error.h"
#include "api/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#define PROGRAM_NAME "trigon-import"
#define PIECE_BYTES ((size_t)64 << 10)
#define PIPE_BYTES (1 << 20)
#define CHECK_INTERVAL_MS 20
#define BYTES_PER_EXTRA_MS 1000
#define EXIT_NO_LIBRARY 127 /* from the dynamic loader */

/* Only these reach the program, since others hold tokens and passwords. */
static const char *const inherited[] = {"LD_LIBRARY_PATH=", "PROJ_DATA=", "PROJ_LIB=", "GDAL_DATA="};
#define INHERITED_COUNT (sizeof inherited / sizeof *inherited)

typedef struct {
    pid_t id; /* 0 unless it has started and has not been waited for */
    int input, pipe[2];
} child_process;

static void close_file(int *file) {
    if (*file >= 0)
        close(*file);
    *file = -1;
}

static void child_free(child_process *child) {
    if (child->id) {
        kill(child->id, SIGKILL);
        waitpid(child->id, NULL, 0);
    }
    close_file(&child->input);
    close_file(&child->pipe[0]);
    close_file(&child->pipe[1]);
}

/* A spooled body is opened again, for reading only. Any other is copied, to a file that is in memory. */
static int open_body(const api_request *request) {
    if (request->body_file) {
        char path[32];
        (void)snprintf(path, sizeof path, "/proc/self/fd/%d", *request->body_file);
        return open(path, O_RDONLY | O_CLOEXEC);
    }
    int file = memfd_create("upload", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    for (size_t done = 0; file >= 0 && done < request->body_size;) {
        ssize_t written = write(file, request->body + done, request->body_size - done);
        if (written < 0)
            close_file(&file);
        else
            done += (size_t)written;
    }
    if (file >= 0 && fcntl(file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) != 0)
        close_file(&file);
    return file;
}

/* Returns an errno. The stop signals stay blocked in the child, so an upload can finish while the server
 * drains. */
static int spawn(const file_importer *importer, const import_job *job, child_process *child) {
    char size[24], memory[24];
    (void)snprintf(size, sizeof size, "%zu", job->request->body_size);
    (void)snprintf(memory, sizeof memory, "%zu", importer->settings->import_memory);
    const char *arguments[ARGUMENT_COUNT + 1] = {
        importer->program,
        [ARGUMENT_FORMAT] = import_extension(job->format),
        [ARGUMENT_SIZE] = size,
        [ARGUMENT_MEMORY] = memory,
        [ARGUMENT_LAYER] = job->layer ? job->layer : "",
        [ARGUMENT_PATH] = job->format == IMPORT_SHAPEFILE ? job->request->body_path : "",
    };
    char *variables[INHERITED_COUNT + 1] = {0};
    size_t count = 0;
    for (char **variable = environ; *variable; variable++)
        for (size_t index = 0; index < INHERITED_COUNT && count < INHERITED_COUNT; index++)
            if (strncmp(*variable, inherited[index], strlen(inherited[index])) == 0)
                variables[count++] = *variable;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = ENOMEM;
    if (posix_spawn_file_actions_adddup2(&actions, child->input, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, child->pipe[1], STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) == 0)
        error = posix_spawn(&child->id, importer->program, &actions, NULL, (char **)arguments, variables);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static trigon_status start(const file_importer *importer, trigon_context *context, const import_job *job,
                           child_process *child) {
    child->input = open_body(job->request);
    if (child->input < 0 || pipe2(child->pipe, O_CLOEXEC) != 0)
        return REFUSE(context, PROBLEM_BUSY, NULL, "the file cannot be passed to its reader: %s",
                      strerror(errno));
    (void)fcntl(child->pipe[0], F_SETPIPE_SZ,
                PIPE_BYTES); /* lets the program run on while a segment is built */
    int error = spawn(importer, job, child);
    close_file(&child->pipe[1]);
    if (!error)
        return TRIGON_OK;
    child->id = 0;
    if (error == ENOENT)
        return REFUSE(context, PROBLEM_UNSUPPORTED_FORMAT, NULL,
                      "a %s needs the program " PROGRAM_NAME
                      ", which this server lacks; it is built where the "
                      "packages libgdal-dev, libzip-dev and libseccomp-dev are installed",
                      import_noun(job->format));
    return REFUSE(context, error == EAGAIN || error == ENOMEM ? PROBLEM_BUSY : PROBLEM_READER_FAILED, NULL,
                  PROGRAM_NAME " cannot be started: %s", strerror(error));
}

static uint64_t now_ms(void) {
    return uv_hrtime() / 1000000;
}

/* Some formats must be parsed whole before the first feature, so a larger file may stay silent for longer. */
static trigon_status check_silence(const file_importer *importer, trigon_context *context,
                                   const import_job *job, uint64_t since) {
    uint64_t limit = importer->settings->import_timeout_ms + job->request->body_size / BYTES_PER_EXTRA_MS;
    if (now_ms() - since <= limit)
        return context_check(context);
    return REFUSE(context, PROBLEM_READER_FAILED, NULL,
                  "the reader of the %s gave nothing for %.3g seconds (--import-timeout), and was stopped",
                  import_noun(job->format), (double)limit / 1000);
}

static trigon_status relay(const file_importer *importer, trigon_context *context, const import_job *job,
                           int pipe) {
    SCOPED char *piece = NULL;
    TRY(ALLOCATE(context, &piece, PIECE_BYTES));
    size_t limit = LIMIT_IMPORT_BYTES + job->request->body_size * LIMIT_IMPORT_RATIO;
    for (size_t total = 0;;) {
        for (uint64_t since = now_ms(); poll(&(struct pollfd){pipe, POLLIN, 0}, 1, CHECK_INTERVAL_MS) <= 0;)
            TRY(check_silence(importer, context, job, since));
        ssize_t count = read(pipe, piece, PIECE_BYTES);
        if (count <= 0)
            return TRIGON_OK;
        if ((total += (size_t)count) > limit)
            return REFUSE(context, PROBLEM_OVER_LIMIT, NULL, "the %s gives more than %zu bytes of features",
                          import_noun(job->format), limit);
        TRY(job->take(context, job->taker, (text_span){piece, (size_t)count}));
        TRY(context_check(context));
    }
}

/* The pipe closes as the program ends, but one that has been taken over could close it and go on. */
static trigon_status await_end(const file_importer *importer, trigon_context *context, const import_job *job,
                               child_process *child) {
    int status = 0;
    for (uint64_t since = now_ms(); waitpid(child->id, &status, WNOHANG) == 0; uv_sleep(1))
        TRY(check_silence(importer, context, job, since));
    child->id = 0;
    if (WIFSIGNALED(status))
        return REFUSE(context, PROBLEM_READER_FAILED, NULL,
                      "the reader of the %s crashed (%s); the file may be damaged, or need more than "
                      "--import-memory",
                      import_noun(job->format), sigdescr_np(WTERMSIG(status)) ?: "unknown signal");
    if (WEXITSTATUS(status) == EXIT_NO_LIBRARY)
        return REFUSE(context, PROBLEM_UNSUPPORTED_FORMAT, NULL,
                      "a %s needs GDAL, which this server lacks; install the package " TRIGON_GDAL_PACKAGE,
                      import_noun(job->format));
    if (WEXITSTATUS(status) != 0)
        return REFUSE(context, PROBLEM_READER_FAILED, NULL, "the reader of the %s failed, with status %d",
                      import_noun(job->format), WEXITSTATUS(status));
    return TRIGON_OK;
}

static trigon_status run(const api_importer *self, trigon_context *context, const import_job *job) {
    const file_importer *importer = (const file_importer *)self;
    SCOPED_BY(child_free) child_process child = {.input = -1, .pipe = {-1, -1}};
    TRY(start(importer, context, job, &child));
    TRY(relay(importer, context, job, child.pipe[0]));
    return await_end(importer, context, job, &child);
}

void importer_init(file_importer *importer, const server_settings *settings) {
    *importer = (file_importer){{run}, settings, ""};
    size_t size = sizeof importer->program - sizeof PROGRAM_NAME;
    if (settings->import_program)
        (void)snprintf(importer->program, sizeof importer->program, "%s", settings->import_program);
    else if (uv_exepath(importer->program, &size) == 0)
        memcpy(strrchr(importer->program, '/') + 1, PROGRAM_NAME, sizeof PROGRAM_NAME);
}
