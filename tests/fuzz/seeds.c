/* Records small traces, and writes them as the first inputs of the fuzzers of the format, in
 * folders that exist under the current one. A new kind of event belongs in record_events(). */
#include "cmd/cli/program.h"
#include "cmd/commands.h"
#include "format/frame.h"
#include "format/io.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/pieces.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <trc.h>
#include <unistd.h>

enum {
    LONGEST_ZEROS = 128 /* within a piece, where they give the fuzzer room */
};

static void *record_events(void *unused)
{
    TRC_SCOPE("request", TRC_ARG("path", "a.png"), TRC_ARG("bytes", 4096U));
    for (int i = 0; i < 2; i++) {
        TRC_SCOPE("read");
        TRC_ANNOTATE(TRC_ARG("bytes", -i), TRC_ARG("path", i ? "a.png" : "\xc3\xa9\"\n"));
        TRC_BEGIN("parse");
        TRC_INSTANT("retry", TRC_ARG("last", true), TRC_ARG("share", 0.25));
        TRC_END();
        TRC_COUNTER("queue", i);
    }
    TRC_COUNTER("load", 1.5);
    uint64_t layer = trc_entity("conv", "layer");
    REQUIRE(trc_entity_link(trc_entity("net", "network"), TRC_LINK_OWNS, layer) == 0);
    REQUIRE(trc_activity_end(TRC_ACTIVITY_BEGIN("infer", TRC_ARG_ENTITY("path", layer))) == 0);
    REQUIRE(TRC_ACTIVITY_BEGIN("never ended", TRC_ARG("bytes", 7)) != 0);
    trc_flow_out(9);
    TRC_FRAME();
    TRC_ANNOTATE(TRC_ARG("trc.meter.cpu_ns", 100U));
    return unused;
}

static void *work(void *unused)
{
    trc_thread_set_name("worker");
    return record_events(unused);
}

static void record_on_another_thread(void)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

static struct trc_buffer read_file(const char *path)
{
    TRC_AUTO(trc_close) int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    REQUIRE(descriptor >= 0);
    struct trc_buffer bytes = {};
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    REQUIRE(trc_array_resize(&bytes, size) && trc_read_at(descriptor, bytes.items, size, 0));
    return bytes;
}

static void write_seed(const char *target, const char *name, const struct trc_buffer *bytes)
{
    char path[128];
    snprintf(path, sizeof path, "%s/%s", target, name);
    fuzz_write_file(path, bytes->items, bytes->count);
}

static void write_trace_seeds(const char *path)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer file = read_file(path), records = {};
    size_t room = 1 << 20;
    records.count = ZSTD_decompress(trc_buffer_room(&records, room), room, file.items, file.count);
    REQUIRE(!ZSTD_isError(records.count));
    write_seed("scan", path, &file);
    write_seed("chunks", path, &records);
    write_seed("catalog", path, &records);
}

static void add_piece(struct trc_buffer *seed, const struct trc_buffer *file, size_t start,
                      size_t end, bool is_of_trace)
{
    struct fuzz_piece piece = {(uint32_t)start, (uint16_t)(end - start), is_of_trace};
    trc_buffer_append(seed, &piece, sizeof piece);
    trc_buffer_append(seed, file->items + start, piece.size);
}

static void add_live_pieces(struct trc_buffer *seed, const struct trc_buffer *live)
{
    for (size_t start = 0; start < live->count; start++) {
        if (!live->items[start])
            continue;
        size_t end = start, zeros = 0;
        for (; end < live->count && zeros < LONGEST_ZEROS; end++)
            zeros = live->items[end] ? 0 : zeros + 1;
        add_piece(seed, live, start, end, false);
        start = end - 1;
    }
    add_piece(seed, live, live->count - 1, live->count, false);
}

/* A program cannot be made to die in a signal handler or just after a lap, so these edit a slot. */
static void move_to_spill(uint8_t *unit, struct trc_live_slot *slot)
{
    slot->spill_size = (uint32_t)(slot->head - slot->tail);
    memcpy(unit + TRC_SPILL_START, unit + slot->tail, slot->spill_size);
    memset(unit + slot->tail, 0, slot->spill_size);
    slot->head = slot->tail;
}

/* The tags of lap 128 are those of lap 0. */
static void start_before_wrap(uint8_t *unit, struct trc_live_slot *slot)
{
    slot->tail = 127 * TRC_UNIT_SIZE + TRC_RING_START + 4096;
    slot->head += 128 * TRC_UNIT_SIZE;
    struct trc_live_record wrap = {0, TRC_SITE_WRAP | trc_lap_tag(slot->tail)};
    memcpy(unit + trc_position_offset(slot->tail), &wrap, sizeof wrap);
}

static void write_live_seed(const char *name, const char *path,
                            void (*edit)(uint8_t *unit, struct trc_live_slot *slot))
{
    char live_path[128];
    snprintf(live_path, sizeof live_path, "%s" TRC_LIVE_SUFFIX, path);
    TRC_AUTO(trc_buffer_free) struct trc_buffer live = read_file(live_path);
    TRC_AUTO(trc_buffer_free) struct trc_buffer trace = read_file(path), seed = {};
    if (edit) {
        struct trc_live_slot slot;
        REQUIRE(trc_array_resize(&live, TRC_MAX(live.count, (size_t)2 * TRC_UNIT_SIZE)));
        memcpy(&slot, live.items + TRC_UNIT_SIZE, sizeof slot);
        edit(live.items + TRC_UNIT_SIZE, &slot);
        memcpy(live.items + TRC_UNIT_SIZE, &slot, sizeof slot);
    }
    add_piece(&seed, &trace, 0, trace.count, true);
    add_live_pieces(&seed, &live);
    write_seed("live", name, &seed);
}

/* Waits out the writer's first round, after which it leaves the rings alone for a while. */
static void start(const char *path)
{
    REQUIRE(trc_start(path, NULL) == 0);
    usleep(30 * 1000);
}

static void record_one_chunk(const char *path)
{
    start(path);
    TRC_BEGIN("main");
    record_events(NULL);
    write_live_seed("ring", path, NULL);
    write_live_seed("spill", path, move_to_spill);
    write_live_seed("wrap", path, start_before_wrap);
    REQUIRE(trc_stop() == 0);
}

static void record_spans_across_chunks(const char *path)
{
    start(path);
    TRC_BEGIN("main", TRC_ARG("path", "b.png"));
    TRC_BEGIN("read");
    trc_flush();
    record_events(NULL);
    trc_flush();
    TRC_ANNOTATE(TRC_ARG("bytes", 100));
    TRC_END();
    record_on_another_thread();
    write_live_seed("resumed", path, NULL);
    REQUIRE(trc_stop() == 0);
}

static void record_summary(const char *path)
{
    REQUIRE(trc_start(path, &(struct trc_options){.mode = TRC_MODE_SUMMARY}) == 0);
    record_events(NULL);
    REQUIRE(trc_stop() == 0);
    write_trace_seeds(path);
}

/* A slice has hidden time, and a merge has two recordings. */
static void derive(char **words, const char *path)
{
    const struct trc_command *commands[] = {&trc_command_filter, &trc_command_merge, NULL};
    const struct trc_program program = {.name = "seeds", .commands = commands};
    REQUIRE(trc_program_run(&program, words) == TRC_EXIT_DONE);
    write_trace_seeds(path);
}

int main(void)
{
    record_one_chunk("one.trc");
    write_trace_seeds("one.trc");
    record_spans_across_chunks("many.trc");
    write_trace_seeds("many.trc");
    derive((char *[]){"filter", "many.trc", "--exclude=parse", "-o", "slice.trc", NULL},
           "slice.trc");
    derive((char *[]){"merge", "one.trc", "slice.trc", "-o", "merge.trc", NULL}, "merge.trc");
    record_summary("summary.trc");
    return 0;
}
