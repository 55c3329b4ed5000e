#include "cmd/export/dot.h"

#include "cmd/analysis/entity_times.h"
#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "schemas/trc.pb-c.h"

/* Graphviz refuses a string of more than 16 KiB, and a node that is too wide to lay out. */
enum {
    LINE_CHARACTERS = 80,
    MAX_CHARACTERS = 10 * LINE_CHARACTERS,
};

static const char *const link_attributes[] = {
    [TRC__LINK_KIND__LINK_OWNS] = "label=\"owns\", dir=both, arrowtail=diamond",
    [TRC__LINK_KIND__LINK_EXECUTES_AFTER] = "label=\"executes after\", style=dashed",
    [TRC__LINK_KIND__LINK_CONSUMES_DATA_OF] = "label=\"consumes data of\", style=bold",
    [TRC__LINK_KIND__LINK_IS_LABELLED] = "label=\"is labelled\", style=dotted",
};

struct graph {
    const struct trc_road *road;
    struct trc_buffer *buffer;
    uint32_t process; /* whose cluster is open, or TRC_NONE */
};

/* Within quotes Graphviz still expands backslashes and HTML's character references. */
static void append_text(struct trc_buffer *buffer, struct trc_text text)
{
    static const char *const spellings[UINT8_MAX + 1] = {
        ['"'] = "\\\"", ['\\'] = "\\\\", ['&'] = "&amp;"};
    TRC_AUTO(trc_buffer_free) struct trc_buffer shown = {};
    trc_append_terminal_text(&shown, text);
    buffer->failed |= shown.failed;
    size_t characters = 0;
    TRC_EACH(byte, &shown) {
        bool starts_character = (*byte & 0xc0) != 0x80;
        if (starts_character && characters == MAX_CHARACTERS) {
            trc_buffer_append_string(buffer, "...");
            return;
        }
        if (starts_character && characters && characters % LINE_CHARACTERS == 0)
            trc_buffer_append_string(buffer, "\\n");
        characters += starts_character;
        if (spellings[*byte])
            trc_buffer_append_string(buffer, spellings[*byte]);
        else
            trc_buffer_append(buffer, byte, 1);
    }
}

static void close_cluster(struct graph *graph)
{
    if (graph->process != TRC_NONE)
        trc_buffer_append_string(graph->buffer, "  }\n");
    graph->process = TRC_NONE;
}

/* False if the filter leaves the process out. A cluster that is opened again goes on. */
static bool enter_cluster(struct graph *graph, uint32_t process)
{
    if (!trc_road_keeps_recording(graph->road, process))
        return false;
    if (graph->process == process)
        return true;
    close_cluster(graph);
    graph->process = process;
    const struct trc_header *header = &graph->road->trace.recordings.items[process].header;
    trc_buffer_printf(graph->buffer, "  subgraph cluster_%u {\n    label=\"", process);
    append_text(graph->buffer, trc_text_of(header->name));
    trc_buffer_printf(graph->buffer, "[%u]", header->pid);
    if (header->rank_plus_one)
        trc_buffer_printf(graph->buffer, ", rank %u", header->rank_plus_one - 1);
    trc_buffer_append_string(graph->buffer, "\";\n");
    return true;
}

static void write_entity(struct graph *graph, size_t index, const struct trc_entity_time *time)
{
    const struct trc_entity *entity = &graph->road->entities.items.items[index];
    struct trc_buffer *buffer = graph->buffer;
    if (!enter_cluster(graph, entity->process))
        return;
    trc_buffer_printf(buffer, "    entity_%zu [label=\"", index);
    append_text(buffer, trc_road_name(graph->road, entity->name));
    trc_buffer_append_string(buffer, "\\n");
    append_text(buffer, trc_road_name(graph->road, entity->type));
    if (time->count)
        trc_buffer_printf(buffer, "\\n%s in %s span%s", trc_duration_phrase(time->total_ns).text,
                          trc_count_phrase(time->count).text, time->count == 1 ? "" : "s");
    trc_buffer_append_string(buffer, "\", guid=");
    trc_append_unsigned(buffer, entity->guid);
    trc_buffer_append_string(buffer, ", total_ns=");
    trc_append_wide(buffer, (unsigned __int128)time->total_ns);
    trc_buffer_append_string(buffer, "];\n");
}

static void write_link(struct graph *graph, size_t index)
{
    const struct trc_entities *entities = &graph->road->entities;
    const struct trc_entity_link *link = &entities->links.items[index];
    if (!enter_cluster(graph, entities->items.items[link->from].process))
        return;
    bool is_text = link->to == TRC_NONE;
    if (is_text) {
        trc_buffer_printf(graph->buffer, "    label_%zu [shape=note, label=\"", index);
        append_text(graph->buffer, trc_road_name(graph->road, link->label));
        trc_buffer_append_string(graph->buffer, "\"];\n");
    }
    trc_buffer_printf(graph->buffer, "    entity_%u -> %s_%zu [%s];\n", link->from,
                      is_text ? "label" : "entity", is_text ? index : link->to,
                      link_attributes[link->kind]);
}

bool trc_export_dot(struct trc_road *road, struct trc_pieces *pieces, struct trc_error *error)
{
    TRC_AUTO(trc_entity_times_free) struct trc_entity_times times = {};
    if (!trc_entity_times_take(&times, road, error))
        return false;
    struct graph graph = {road, trc_pieces_buffer(pieces, NULL), TRC_NONE};
    trc_buffer_append_string(graph.buffer, "digraph entities {\n  node [shape=box];\n");
    for (size_t i = 0; i < times.by_entity.count; i++)
        write_entity(&graph, i, &times.by_entity.items[i]);
    for (size_t i = 0; i < road->entities.links.count; i++)
        write_link(&graph, i);
    close_cluster(&graph);
    trc_buffer_append_string(graph.buffer, "}\n");
    return true;
}
