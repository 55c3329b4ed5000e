/* Compresses every file under a folder on several threads, and records where the time goes.
 * It only reports the compressed size: the trace is the one file that it writes.
 *
 *     compress FOLDER app.trc && trc stats app.trc */
#include <errno.h>
#include <fts.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include <trc.h>

enum {
    WORKER_COUNT = 4,
    BLOCK_BYTES = 128 * 1024,
    COMPRESSION_LEVEL = 12
};

struct job {
    char **paths;
    size_t file_count;
    atomic_size_t next_file;
    atomic_size_t bytes_read;
    atomic_size_t bytes_compressed;
};

struct worker {
    struct job *job;
    int number;
    pthread_t thread;
    ZSTD_CCtx *compressor;
    char input[BLOCK_BYTES];
    char output[ZSTD_COMPRESSBOUND(BLOCK_BYTES)];
};

[[noreturn]] static void fail(const char *subject, const char *reason)
{
    fprintf(stderr, "compress: %s: %s\n", subject, reason);
    exit(EXIT_FAILURE); /* This finishes the trace too. */
}

static size_t read_block(struct worker *worker, FILE *file)
{
    TRC_SCOPE("read"); /* A span from here to the end of the block. */
    return fread(worker->input, 1, sizeof worker->input, file);
}

static size_t compress_block(struct worker *worker, size_t size)
{
    TRC_SCOPE("compress", TRC_ARG("bytes", size));
    size_t compressed = ZSTD_compressCCtx(worker->compressor, worker->output, sizeof worker->output,
                                          worker->input, size, COMPRESSION_LEVEL);
    if (ZSTD_isError(compressed))
        fail("zstd", ZSTD_getErrorName(compressed));
    if (compressed >= size)
        TRC_INSTANT("incompressible block", TRC_ARG("bytes", size));
    return compressed;
}

static void compress_file(struct worker *worker, const char *path)
{
    TRC_SCOPE("file", TRC_ARG("path", path));
    FILE *file = fopen(path, "rb");
    if (!file) {
        TRC_INSTANT("unreadable file", TRC_ARG("errno", errno));
        return;
    }

    size_t bytes_read = 0, bytes_compressed = 0, size;
    while ((size = read_block(worker, file)) > 0) {
        bytes_read += size;
        bytes_compressed += compress_block(worker, size);
    }
    fclose(file);

    /* What is known only at the end joins the span that is still open. */
    TRC_ANNOTATE(TRC_ARG("bytes", bytes_read), TRC_ARG("compressed", bytes_compressed));
    worker->job->bytes_read += bytes_read;
    worker->job->bytes_compressed += bytes_compressed;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    struct job *job = worker->job;

    char name[32];
    snprintf(name, sizeof name, "worker %d", worker->number);
    trc_thread_set_name(name);

    TRC_FUNCTION();
    worker->compressor = ZSTD_createCCtx();
    if (!worker->compressor)
        fail("zstd", strerror(ENOMEM));
    for (size_t index; (index = job->next_file++) < job->file_count;) {
        TRC_COUNTER("files waiting", job->file_count - index - 1);
        compress_file(worker, job->paths[index]);
        free(job->paths[index]);
    }
    ZSTD_freeCCtx(worker->compressor);
    return NULL;
}

static void compress_all(struct job *job)
{
    TRC_SCOPE("wait for workers");
    static struct worker workers[WORKER_COUNT];
    for (int index = 0; index < WORKER_COUNT; index++) {
        workers[index].job = job;
        workers[index].number = index + 1;
        int error = pthread_create(&workers[index].thread, NULL, work, &workers[index]);
        if (error)
            fail("starting a thread", strerror(error));
    }
    for (int index = 0; index < WORKER_COUNT; index++)
        pthread_join(workers[index].thread, NULL);
}

static void add_file(struct job *job, const char *path)
{
    job->paths = reallocarray(job->paths, job->file_count + 1, sizeof *job->paths);
    if (!job->paths || !(job->paths[job->file_count++] = strdup(path)))
        fail(path, strerror(ENOMEM));
}

/* Finds the regular files under `folder`, leaving out hidden ones. */
static void list_files(struct job *job, char *folder)
{
    TRC_SCOPE("list files", TRC_ARG("folder", folder));
    char *roots[] = {folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        fail(folder, strerror(errno));
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level == FTS_ROOTLEVEL && entry->fts_errno)
            fail(folder, strerror(entry->fts_errno));
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            add_file(job, entry->fts_path);
    }
    fts_close(walk);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: compress FOLDER TRACE\n");
        return 2;
    }
    int error = trc_start(argv[2], NULL);
    if (error)
        fail(argv[2], strerror(-error));
    trc_thread_set_name("main");

    static struct job job;
    list_files(&job, argv[1]);
    compress_all(&job);
    free(job.paths);

    error = trc_stop();
    if (error)
        fail(argv[2], strerror(-error));
    printf("Compressed %zu files from %zu to %zu bytes on %d threads.\n", job.file_count,
           job.bytes_read, job.bytes_compressed, WORKER_COUNT);
    return EXIT_SUCCESS;
}
