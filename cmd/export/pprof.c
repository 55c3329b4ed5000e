#include "cmd/export/pprof.h"

#include "cmd/cli/escape.h"
#include "cmd/export/call_tree.h"
#include "schemas/pprof.pb-c.h"

#include <stdckdint.h>

/* A sample lists its whole stack, so deep recursion would make the file quadratic. But a location
 * can hold a run of calls, as if inlined. Below PLAIN_LEVELS, the run that ends n levels down is as
 * long as n's lowest set bit, so any stack is a logarithmic number of runs. */
enum {
    PLAIN_LEVELS = 256,
    MAPPING_ID = 1,
};

/* The string table starts with these, and goes on with the functions' names. */
enum {
    EMPTY,
    CALLS,
    COUNT,
    TIME,
    NANOSECONDS,
    FIXED_STRINGS,
};

static const char *const fixed_strings[FIXED_STRINGS] = {
    [EMPTY] = "",
    [CALLS] = "calls",
    [COUNT] = "count",
    [TIME] = "time",
    [NANOSECONDS] = "nanoseconds",
};

struct level {
    Pprof__Line line;
    uint64_t location; /* of the run that ends here */
};

struct function {
    uint64_t id;       /* 0 until it is written */
    uint64_t location; /* that holds it alone */
};

struct profile {
    const struct trc_road *road;
    struct trc_buffer *out;
    TRC_ARRAY(struct function) functions; /* by name */
    TRC_ARRAY(struct level) stack;        /* by depth */
    uint64_t function_count;
    uint64_t location_count;
    /* Room for one message: */
    struct trc_buffer name;
    TRC_ARRAY(Pprof__Line *) lines;
    TRC_ARRAY(uint64_t) locations;
};

static void profile_free(struct profile *profile)
{
    trc_array_free(&profile->functions);
    trc_array_free(&profile->stack);
    trc_buffer_free(&profile->name);
    trc_array_free(&profile->lines);
    trc_array_free(&profile->locations);
}

/* Messages that follow each other read as one, so the profile is never whole in memory. */
static void append_part(struct profile *profile, Pprof__Profile part)
{
    part.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pprof__profile__descriptor);
    uint8_t *room = trc_buffer_room(profile->out, pprof__profile__get_packed_size(&part));
    if (room)
        profile->out->count += pprof__profile__pack(&part, room);
}

static void append_string(struct profile *profile, const void *bytes, size_t size)
{
    ProtobufCBinaryData string = {size, (uint8_t *)bytes};
    append_part(profile, (Pprof__Profile){.n_string_table = 1, .string_table = &string});
}

static void append_sample_type(struct profile *profile, int64_t type, int64_t unit)
{
    Pprof__ValueType value = PPROF__VALUE_TYPE__INIT, *list = &value;
    value.type = type;
    value.unit = unit;
    append_part(profile, (Pprof__Profile){.n_sample_type = 1, .sample_type = &list});
}

static void append_head(struct profile *profile)
{
    for (size_t i = 0; i < FIXED_STRINGS; i++)
        append_string(profile, fixed_strings[i], strlen(fixed_strings[i]));
    append_sample_type(profile, CALLS, COUNT);
    append_sample_type(profile, TIME, NANOSECONDS);
    Pprof__Mapping mapping = PPROF__MAPPING__INIT, *list = &mapping;
    mapping.id = MAPPING_ID;
    mapping.has_functions = true;
    Pprof__Profile part = {.n_mapping = 1, .mapping = &list};
    int64_t start_ns = trc_road_start_ns(profile->road);
    part.duration_nanos = trc_road_end_ns(profile->road) - start_ns;
    if (ckd_add(&part.time_nanos, profile->road->trace.wall_ns, start_ns))
        part.time_nanos = 0;
    append_part(profile, part);
}

/* Returns its id. */
static uint64_t append_function(struct profile *profile, const struct trc_call_path *path)
{
    profile->name.count = 0;
    trc_append_terminal_text(&profile->name, trc_call_path_name(profile->road, path));
    profile->out->failed |= profile->name.failed;
    append_string(profile, profile->name.items, profile->name.count);
    Pprof__Function function = PPROF__FUNCTION__INIT, *list = &function;
    function.name = (int64_t)(FIXED_STRINGS + profile->function_count);
    function.id = ++profile->function_count;
    append_part(profile, (Pprof__Profile){.n_function = 1, .function = &list});
    return function.id;
}

/* The length of the run that ends `levels` down the stack. */
static size_t run_length(size_t levels)
{
    return levels > PLAIN_LEVELS ? (size_t)1 << __builtin_ctzll(levels - PLAIN_LEVELS) : 1;
}

/* Returns its id. */
static uint64_t append_location(struct profile *profile, size_t depth, size_t length)
{
    for (size_t i = 0; i < length; i++)
        profile->lines.items[i] = &profile->stack.items[depth - i].line;
    Pprof__Location location = PPROF__LOCATION__INIT, *list = &location;
    location.id = ++profile->location_count;
    location.mapping_id = MAPPING_ID;
    location.n_line = length;
    location.line = profile->lines.items;
    append_part(profile, (Pprof__Profile){.n_location = 1, .location = &list});
    return location.id;
}

static bool make_room(struct profile *profile, const struct trc_call_path *path)
{
    size_t levels = (size_t)path->depth + 1;
    return (path->name < profile->functions.count ||
            trc_array_resize(&profile->functions, (size_t)path->name + 1)) &&
           trc_array_reserve(&profile->stack, levels) &&
           trc_array_reserve(&profile->lines, levels) &&
           trc_array_reserve(&profile->locations, levels);
}

static void step_to(struct profile *profile, const struct trc_call_path *path)
{
    struct function *function = &profile->functions.items[path->name];
    struct level *level = &profile->stack.items[path->depth];
    if (!function->id)
        function->id = append_function(profile, path);
    level->line = (Pprof__Line)PPROF__LINE__INIT;
    level->line.function_id = function->id;
    size_t length = run_length((size_t)path->depth + 1);
    if (length == 1 && !function->location)
        function->location = append_location(profile, path->depth, 1);
    level->location =
        length == 1 ? function->location : append_location(profile, path->depth, length);
}

static void append_sample(struct profile *profile, const struct trc_call_path *path)
{
    int64_t values[] = {(int64_t)TRC_MIN(path->count, INT64_MAX),
                        (int64_t)TRC_MIN(path->self_ns, INT64_MAX)};
    Pprof__Sample sample = PPROF__SAMPLE__INIT, *list = &sample;
    sample.n_value = TRC_COUNT_OF(values);
    sample.value = values;
    sample.location_id = profile->locations.items;
    for (size_t levels = (size_t)path->depth + 1; levels; levels -= run_length(levels))
        sample.location_id[sample.n_location_id++] = profile->stack.items[levels - 1].location;
    append_part(profile, (Pprof__Profile){.n_sample = 1, .sample = &list});
}

bool trc_export_pprof(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error)
{
    TRC_AUTO(trc_call_tree_free) struct trc_call_tree tree = {};
    TRC_AUTO(profile_free)
    struct profile profile = {.road = road, .out = trc_pieces_buffer(pieces, NULL)};
    if (!trc_call_tree_take(&tree, road, error))
        return false;
    append_head(&profile);
    TRC_EACH(path, &tree.paths) {
        if (!make_room(&profile, path))
            return trc_out_of_memory(error);
        step_to(&profile, path);
        append_sample(&profile, path);
        if (profile.out->count >= TRC_FULL_PIECE_SIZE && !trc_pieces_flush(pieces, NULL, error))
            return false;
    }
    return true;
}
