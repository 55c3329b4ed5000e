#include "cmd/cli/yaml_file.h"

#include "format/text.h"

#include <errno.h>
#include <stdio.h>

#define QUOTE_IT "; put text that starts with *, ! or & in quotes"

enum {
    MAX_FILE_SIZE = 1 << 20,
    MAX_NESTING = 16,
};

/* What to do about libyaml's complaints, by a phrase in their problem or their context. */
static const struct {
    const char *phrase;
    const char *advice;
} advice[] = {
    {"an alias", QUOTE_IT},
    {"an anchor", QUOTE_IT},
    {"a tag", QUOTE_IT},
    {"tag handle", QUOTE_IT},
    {"escape", "; a backslash needs 'single quotes'"},
    {"hexdecimal", "; a backslash needs 'single quotes'"},
    {"tab character", "; indent with spaces"},
    {"cannot start any token",
     "; indent with spaces, not tabs, and quote text that starts with ` @ or %"},
    {"mapping values are not allowed", "; check the indentation, and quote text that holds \": \""},
    {"expected ':'", "; write \"key: value\", with a plain space after the colon"},
    {"a block", "; check the indentation, and quote text that starts with a symbol"},
    {"a quoted scalar", "; close the quote"},
    {"a flow mapping", "; close the {, and quote text that holds brackets or commas"},
    {"a flow sequence", "; close the [, and quote items that hold brackets"},
    {"UTF-", "; save the file as UTF-8"},
};

bool trc_yaml_blame(const struct trc_yaml_file *file, yaml_mark_t mark, struct trc_error *error)
{
    return trc_fail_within(error, "%s:%zu: ", file->path, mark.line + 1);
}

bool trc_yaml_is_null(const yaml_node_t *node)
{
    static const char *const spellings[] = {"", "~", "null", "Null", "NULL"};
    if (!node)
        return true;
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    for (size_t i = 0; i < TRC_COUNT_OF(spellings); i++)
        if (strcmp((const char *)node->data.scalar.value, spellings[i]) == 0)
            return true;
    return false;
}

bool trc_yaml_read_bytes(const char *path, struct trc_buffer *bytes, struct trc_error *error)
{
    uint8_t *room = trc_buffer_room(bytes, MAX_FILE_SIZE + 1);
    if (!room)
        return trc_out_of_memory(error);
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return trc_fail_errno(error, errno, "%s", path);
    bytes->count = fread(room, 1, MAX_FILE_SIZE + 1, stream);
    int number = ferror(stream) ? errno : 0;
    fclose(stream);
    if (number)
        return trc_fail_errno(error, number, "%s", path);
    return bytes->count <= MAX_FILE_SIZE ||
           trc_fail(error, "%s: a configuration file may hold at most 1 MiB", path);
}

static yaml_mark_t place_of_problem(const struct trc_yaml_file *file, const yaml_parser_t *parser)
{
    /* The scanner notices an open quote or a missing colon only on a later line. */
    if (parser->error == YAML_SCANNER_ERROR &&
        (strstr(parser->problem, "end of stream") || strstr(parser->problem, "expected ':'")))
        return parser->context_mark;
    if (parser->error != YAML_READER_ERROR)
        return parser->problem_mark;
    yaml_mark_t mark = {};
    for (size_t i = 0; i < TRC_MIN(parser->problem_offset, file->bytes.count); i++)
        mark.line += file->bytes.items[i] == '\n';
    return mark;
}

static bool refuse_syntax(const struct trc_yaml_file *file, const yaml_parser_t *parser,
                          struct trc_error *error)
{
    if (!parser->problem)
        return trc_out_of_memory(error);
    const char *context = parser->context ? parser->context : "", *hint = "";
    for (size_t i = 0; !*hint && i < TRC_COUNT_OF(advice); i++)
        if (strstr(parser->problem, advice[i].phrase) || strstr(context, advice[i].phrase))
            hint = advice[i].advice;
    return trc_yaml_fail(file, place_of_problem(file, parser), error, "not valid YAML: %s%s",
                         parser->problem, hint);
}

static bool has_tag_or_anchor(const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return event->data.scalar.tag || event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return event->data.sequence_start.tag || event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT:
        return event->data.mapping_start.tag || event->data.mapping_start.anchor;
    default:
        return event->type == YAML_ALIAS_EVENT;
    }
}

struct position {
    unsigned documents;
    unsigned depth;
};

static bool check_event(const yaml_event_t *event, struct position *position,
                        struct trc_error *error)
{
    bool opens =
        event->type == YAML_SEQUENCE_START_EVENT || event->type == YAML_MAPPING_START_EVENT;
    bool closes = event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT;
    bool has_text = event->type == YAML_SCALAR_EVENT && event->data.scalar.length;
    position->documents += event->type == YAML_DOCUMENT_START_EVENT;
    position->depth = position->depth + opens - closes;

    if (has_tag_or_anchor(event))
        return trc_fail(error, "YAML aliases, tags and anchors are not supported" QUOTE_IT);
    if (position->documents > 1 && (opens || has_text))
        return trc_fail(error, "this is in a second YAML document; remove the \"---\" above it");
    if (position->depth > MAX_NESTING)
        return trc_fail(error, "nested more than %d levels deep", MAX_NESTING);
    if (has_text && memchr(event->data.scalar.value, '\0', event->data.scalar.length))
        return trc_fail(error, "text cannot hold a NUL character; in a glob, ? matches one");
    return true;
}

static bool start_parser(yaml_parser_t *parser, const struct trc_yaml_file *file,
                         struct trc_error *error)
{
    if (!yaml_parser_initialize(parser))
        return trc_out_of_memory(error);
    yaml_parser_set_input_string(parser, file->bytes.items, file->bytes.count);
    return true;
}

/* This comes before any tree is built, because libyaml takes quadratic time on deep nesting. */
static bool check_events(const struct trc_yaml_file *file, struct trc_error *error)
{
    TRC_AUTO(yaml_parser_delete) yaml_parser_t parser = {};
    if (!start_parser(&parser, file, error))
        return false;
    for (struct position position = {};;) {
        TRC_AUTO(yaml_event_delete) yaml_event_t event = {};
        if (!yaml_parser_parse(&parser, &event))
            return refuse_syntax(file, &parser, error);
        if (!check_event(&event, &position, error))
            return trc_yaml_blame(file, event.start_mark, error);
        if (event.type == YAML_STREAM_END_EVENT)
            return true;
    }
}

bool trc_yaml_file_read(struct trc_yaml_file *file, const char *path, trc_yaml_reader *reader,
                        struct trc_error *error)
{
    *file = (struct trc_yaml_file){.path = path};
    TRC_AUTO(yaml_parser_delete) yaml_parser_t parser = {};
    return reader(path, &file->bytes, error) && check_events(file, error) &&
           start_parser(&parser, file, error) &&
           (yaml_parser_load(&parser, &file->document) || refuse_syntax(file, &parser, error));
}

void trc_yaml_file_free(struct trc_yaml_file *file)
{
    yaml_document_delete(&file->document);
    trc_buffer_free(&file->bytes);
}
