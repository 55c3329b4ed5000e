#include "cmd/export/flamegraph.h"

#include "cmd/analysis/wide_paths.h"
#include "cmd/cli/escape.h"
#include "cmd/cli/numbers.h"
#include "cmd/export/colour.h"

#include <stdio.h>

/* These three bound the file, and keep a browser quick. */
enum {
    MAX_PATHS = 10000,
    MAX_LEVELS = 500,
    MAX_NAME_SIZE = 500,
};

enum {
    HEADER_PIXELS = 56,
    ROW_PIXELS = 18,
    GREY = 0xd0d0d0,
    TIME_BITS = 128,
};

struct box {
    struct trc_text name;
    uint32_t colour;
    size_t row;
    unsigned __int128 start_ns;
    unsigned __int128 total_ns;
    const struct trc_call_path *path; /* NULL if it stands for several */
    const unsigned __int128 *base_ns; /* or NULL */
};

/* The children so far of the last box in the row above. */
struct row {
    unsigned __int128 next_ns;
    unsigned __int128 merged_ns;
    uint64_t merged_count;
    bool has_folded; /* so the count is not known */
};

struct graph {
    const struct trc_flame_graph *given;
    struct trc_buffer *out;
    uint32_t folded_name;
    struct trc_call_path cutoff; /* only paths that rank before it get a box of their own */
    size_t last_row;             /* row 0 has the box for everything */
    struct row rows[MAX_LEVELS + 2];
};

static unsigned bit_length(unsigned __int128 number)
{
    if (number >> 64)
        return TIME_BITS - (unsigned)__builtin_clzll((uint64_t)(number >> 64));
    return number ? 64 - (unsigned)__builtin_clzll((uint64_t)number) : 0;
}

static bool is_drawable(const struct graph *graph, const struct trc_call_path *path)
{
    return path->depth < MAX_LEVELS && path->name != graph->folded_name && path->total_ns;
}

/* The widest first, and of equals the shallowest, so that a caller ranks before its callees. */
static int compare_ranks(const void *left, const void *right)
{
    const struct trc_call_path *a = left, *b = right;
    return a->total_ns != b->total_ns ? TRC_COMPARE(b->total_ns, a->total_ns)
                                      : TRC_COMPARE(a->depth, b->depth);
}

/* Finds the first path for which there is no room, if there is one. Counting the paths by the size
 * of their totals leaves only those of one size to sort. False without memory. */
static bool find_cutoff(struct graph *graph)
{
    const struct trc_call_tree *tree = graph->given->tree;
    size_t counts[TIME_BITS + 1] = {}, room = graph->given->max_paths;
    TRC_EACH(path, &tree->paths)
        counts[bit_length(path->total_ns)] += is_drawable(graph, path);
    unsigned bits = TIME_BITS;
    for (; bits && counts[bits] <= room; bits--)
        room -= counts[bits];
    if (!bits)
        return true;
    struct trc_call_path *rivals = calloc(counts[bits], sizeof *rivals), *next = rivals;
    if (!rivals)
        return false;
    TRC_EACH(path, &tree->paths)
        if (bit_length(path->total_ns) == bits && is_drawable(graph, path))
            *next++ = *path;
    qsort(rivals, counts[bits], sizeof *rivals, compare_ranks);
    graph->cutoff = rivals[room];
    free(rivals);
    return true;
}

static bool has_own_box(const struct graph *graph, const struct trc_call_path *path)
{
    return is_drawable(graph, path) && compare_ranks(path, &graph->cutoff) < 0;
}

static size_t count_rows(const struct graph *graph)
{
    size_t levels = 0;
    TRC_EACH(path, &graph->given->tree->paths)
        if (has_own_box(graph, path))
            levels = TRC_MAX(levels, (size_t)path->depth + 1);
    /* One for everything, and one for what is merged under the deepest box. */
    return levels + 2;
}

static void append_name(const struct graph *graph, struct trc_text name)
{
    trc_append_cut_text(graph->out, name, graph->given->max_name_size, trc_append_xml_text);
}

static double percent_of(const struct graph *graph, unsigned __int128 ns)
{
    return 100 * (double)ns / (double)graph->given->tree->whole_ns;
}

static void append_tooltip(const struct graph *graph, const struct box *box)
{
    trc_buffer_append_string(graph->out, "<title>");
    append_name(graph, box->name);
    trc_buffer_printf(graph->out, ": %s (%.2f%%)",
                      trc_duration_phrase((__int128)box->total_ns).text,
                      percent_of(graph, box->total_ns));
    if (box->path)
        trc_buffer_printf(graph->out, ", self %s, %s call%s",
                          trc_duration_phrase((__int128)box->path->self_ns).text,
                          trc_count_phrase(box->path->count).text,
                          box->path->count == 1 ? "" : "s");
    if (box->base_ns && *box->base_ns)
        trc_buffer_printf(graph->out, "; was %s (%+.1f%%)",
                          trc_duration_phrase((__int128)*box->base_ns).text,
                          100 * ((double)box->total_ns / (double)*box->base_ns - 1));
    else if (box->base_ns)
        trc_buffer_append_string(graph->out, "; new");
    trc_buffer_append_string(graph->out, "</title>");
}

/* A nested svg clips its label, so the picture is right at any width, and without the script. */
static void append_box(const struct graph *graph, const struct box *box)
{
    struct trc_buffer *out = graph->out;
    trc_buffer_printf(out,
                      "<svg class=\"%s\" x=\"%.4f%%\" width=\"%.4f%%\" y=\"%zu\" height=\"%d\"",
                      box->path ? "timer" : "group", percent_of(graph, box->start_ns),
                      percent_of(graph, box->total_ns),
                      graph->given->top_pixels + box->row * ROW_PIXELS, ROW_PIXELS - 1);
    trc_buffer_printf(out, " data-row=\"%zu\" data-start-ns=\"", box->row);
    trc_append_wide(out, box->start_ns);
    trc_buffer_append_string(out, "\" data-total-ns=\"");
    trc_append_wide(out, box->total_ns);
    if (box->base_ns) {
        trc_buffer_append_string(out, "\" data-base-ns=\"");
        trc_append_wide(out, *box->base_ns);
    }
    trc_buffer_append_string(out, "\">");
    append_tooltip(graph, box);
    trc_buffer_printf(out, "<rect width=\"100%%\" height=\"100%%\" fill=\"#%06x\"/>", box->colour);
    trc_buffer_append_string(out, "<text x=\"4\" y=\"13\">");
    append_name(graph, box->name);
    trc_buffer_append_string(out, "</text></svg>\n");
}

/* Ends the rows below `kept`, each with a box for what was merged in it. */
static void end_rows(struct graph *graph, size_t kept)
{
    for (; graph->last_row > kept; graph->last_row--) {
        const struct row *row = &graph->rows[graph->last_row];
        if (!row->merged_ns)
            continue;
        char name[TRC_NUMBER_ROOM + sizeof "( more)"] = "(more)";
        if (!row->has_folded)
            snprintf(name, sizeof name, "(%s more)", trc_count_phrase(row->merged_count).text);
        append_box(graph, &(struct box){trc_text_of(name), GREY, graph->last_row, row->next_ns,
                                        .total_ns = row->merged_ns});
    }
}

static const unsigned __int128 *base_of(const struct graph *graph, size_t path)
{
    return graph->given->base_ns ? &graph->given->base_ns[path] : NULL;
}

static void add_path(struct graph *graph, const struct trc_call_path *path)
{
    size_t index = (size_t)path->depth + 1;
    if (index > graph->last_row)
        return; /* its caller was merged */
    end_rows(graph, index);
    struct row *row = &graph->rows[index];
    if (!has_own_box(graph, path)) {
        row->merged_ns += path->total_ns;
        row->merged_count++;
        row->has_folded |= path->name == graph->folded_name;
        return;
    }
    struct trc_text name = trc_call_path_name(graph->given->road, path);
    uint32_t colour = graph->given->colours
                          ? graph->given->colours[path->name]
                          : trc_colour_of(trc_road_name(graph->given->road, path->name));
    append_box(graph,
               &(struct box){name, colour, index, row->next_ns, path->total_ns, path,
                             base_of(graph, (size_t)(path - graph->given->tree->paths.items))});
    graph->rows[++graph->last_row] = (struct row){.next_ns = row->next_ns};
    row->next_ns += path->total_ns;
}

size_t trc_append_flame_boxes(struct trc_buffer *out, const struct trc_flame_graph *given)
{
    const struct trc_call_tree *tree = given->tree;
    struct graph graph = {given, out, trc_intern_find(&given->road->trace.names, TRC_FOLDED_NAME),
                          .last_row = 1};
    out->failed |= !find_cutoff(&graph);
    if (tree->whole_ns) {
        append_box(&graph, &(struct box){trc_text_of("all"), GREY, .total_ns = tree->whole_ns,
                                         .base_ns = base_of(&graph, tree->paths.count)});
        TRC_EACH(path, &tree->paths)
            add_path(&graph, path);
        end_rows(&graph, 0);
    }
    return given->top_pixels + count_rows(&graph) * ROW_PIXELS;
}

static const char styles[] = {
#embed "flamegraph_file.css" suffix(, )
#embed "flamegraph.css" suffix(, )
    0};

static const char script[] = {
#embed "flamegraph.js" suffix(, )
    0};

static void append_head(struct trc_buffer *out, size_t height, bool is_empty)
{
    trc_buffer_printf(out,
                      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"100%%\" height=\"%zu\">\n"
                      "<style><![CDATA[\n%s]]></style>\n"
                      "<rect id=\"background\" width=\"100%%\" height=\"100%%\"/>\n"
                      "<text id=\"heading\" x=\"8\" y=\"22\">Flame graph</text>\n"
                      "<text id=\"status\" x=\"8\" y=\"46\">%s</text>\n",
                      height, styles, is_empty ? "No span took any time." : "");
}

bool trc_export_flamegraph(struct trc_road *road, struct trc_pieces *pieces,
                           struct trc_error *error)
{
    TRC_AUTO(trc_call_tree_free) struct trc_call_tree tree = {};
    TRC_AUTO(trc_buffer_free) struct trc_buffer boxes = {};
    struct trc_buffer *out = trc_pieces_buffer(pieces, NULL);
    if (!trc_call_tree_take(&tree, road, error))
        return false;
    struct trc_flame_graph graph = {road, &tree, MAX_PATHS, MAX_NAME_SIZE,
                                    .top_pixels = HEADER_PIXELS};
    append_head(out, trc_append_flame_boxes(&boxes, &graph), !tree.whole_ns);
    trc_buffer_append(out, boxes.items, boxes.count);
    if (tree.whole_ns)
        trc_buffer_printf(out, "<script><![CDATA[\n%s]]></script>\n", script);
    trc_buffer_append_string(out, "</svg>\n");
    return !boxes.failed || trc_out_of_memory(error);
}
