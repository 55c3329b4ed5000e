#include "libtrace/aggregator.h"

#include "libtrace/event.h"

enum {
    BATCH_SIZE = 256,
    FEWEST_SITES = 32,
    MOST_SITES = 1 << 16,
    SITES_PER_TIMER = 16, /* ids are sparse, since labels lie between sites in the log */
};

struct trc_running_span {
    int64_t begin_ns; /* once it has ended, its duration */
    int64_t self_ns;
    uint32_t timer;
    uint32_t is_outermost;
};

struct trc_summed_site {
    uint32_t id;
    uint32_t usual_id; /* the same for a begin or a plain end, and otherwise no site's */
    uint32_t timer;
    uint16_t key_count;
    uint8_t kind;
    bool is_begin;
};

constexpr uint32_t NO_SITE = UINT32_MAX;

/* One call's work. */
struct pass {
    struct trc_aggregator *aggregator;
    const struct trc_drain *drain;
    struct trc_tick_line line;
    uint32_t lap_tag;
    bool lacks_memory;
};

static const struct trc_log_entry *entry_of(const struct trc_drain *drain, uint32_t id)
{
    return (const void *)(drain->log + (size_t)id * TRC_LOG_ALIGNMENT);
}

static enum trc_type type_of_key(const struct trc_log_entry *entry, size_t index)
{
    return (enum trc_type)(((const uint32_t *)(entry + 1))[index] & 0xff);
}

static inline void skip_values(const struct trc_drain *drain, const struct trc_summed_site *site,
                               struct trc_cursor *records)
{
    for (size_t i = 0; i < site->key_count; i++) {
        uint32_t size = sizeof(uint64_t);
        if (type_of_key(entry_of(drain, site->id), i) == TRC_TYPE_STRING)
            trc_cursor_copy(records, &size, sizeof size);
        trc_cursor_take(records, size);
    }
}

static struct trc_summed_site *cached_site(const struct trc_aggregator *aggregator, uint32_t id)
{
    return &aggregator->sites.items[id & (aggregator->sites.count - 1)];
}

static bool renew_sites(struct trc_aggregator *aggregator, size_t count)
{
    if (!trc_array_resize(&aggregator->sites, count))
        return false;
    TRC_EACH(site, &aggregator->sites)
        *site = (struct trc_summed_site){.id = NO_SITE, .usual_id = NO_SITE};
    return true;
}

static bool add_timer(struct trc_aggregator *aggregator, uint32_t label,
                      struct trc_summed_site *site)
{
    site->timer = trc_timer_set_place(&aggregator->set, aggregator->thread, label, site->kind);
    size_t timers = aggregator->set.timers.count, sites = aggregator->sites.count;
    return site->timer != TRC_NONE && trc_array_resize(&aggregator->open_counts, timers) &&
           (timers * SITES_PER_TIMER <= sites || sites == MOST_SITES ||
            renew_sites(aggregator, 2 * sites));
}

/* The program may have written over its ring, so an id can be anything. */
static bool is_site(const struct trc_drain *drain, uint32_t id)
{
    size_t body = (size_t)id * TRC_LOG_ALIGNMENT + sizeof(struct trc_log_entry);
    if (id < TRC_FIRST_SITE || body > drain->log_size)
        return false;
    const struct trc_log_entry *entry = entry_of(drain, id);
    return entry->kind <= TRC_KIND_ANNOTATE && entry->label < TRC_MAX_LABELS &&
           entry->size <= TRC_MIN(drain->log_size - body, TRC_MAX_KEYS * sizeof(uint32_t));
}

static const struct trc_summed_site *find_site(struct pass *pass, uint32_t id)
{
    struct trc_aggregator *aggregator = pass->aggregator;
    if (cached_site(aggregator, id)->id == id)
        return cached_site(aggregator, id);
    struct trc_summed_site site = {.id = id, .usual_id = id, .kind = TRC_KIND_PARTIAL_END};
    if (id != TRC_SITE_END && id != TRC_SITE_PARTIAL_END) {
        if (!is_site(pass->drain, id))
            return NULL;
        const struct trc_log_entry *entry = entry_of(pass->drain, id);
        site.kind = (uint8_t)entry->kind;
        site.key_count = (uint16_t)(entry->size / sizeof(uint32_t));
        site.is_begin = site.kind == TRC_KIND_SPAN;
        pass->lacks_memory =
            site.kind <= TRC_KIND_COUNTER && !add_timer(aggregator, entry->label, &site);
        if (pass->lacks_memory)
            return NULL;
    }
    if (!site.is_begin && id != TRC_SITE_END)
        site.usual_id = NO_SITE;
    *cached_site(aggregator, id) = site;
    return cached_site(aggregator, id);
}

/* The part of an aggregator that changes with each event, for a loop to keep in registers. */
struct walker {
    struct trc_running_span *top;
    uint32_t *open_counts;
    int64_t time_ns;
};

static inline struct walker take_walker(const struct trc_aggregator *aggregator)
{
    return (struct walker){trc_array_last(&aggregator->stack), aggregator->open_counts.items,
                           aggregator->time_ns};
}

static inline void put_walker_down(struct trc_aggregator *aggregator, const struct walker *walker)
{
    aggregator->stack.count = (size_t)(walker->top - aggregator->stack.items) + 1;
    aggregator->time_ns = walker->time_ns;
}

/* Begins a span of `new_timer`, or ends one into `*ended`. Which it is is a coin toss, so there is
 * no branch on it: both write a span above the top and an ended one, and one of those is unused. */
static inline void step(struct walker *walker, uint32_t is_begin, uint32_t new_timer,
                        int64_t time_ns, struct trc_running_span *ended)
{
    struct trc_running_span *top = walker->top;
    time_ns = TRC_MAX(time_ns, walker->time_ns);
    int64_t self_ns = top->self_ns + time_ns - walker->time_ns;
    uint32_t old_timer = top->timer;
    *ended =
        (struct trc_running_span){time_ns - top->begin_ns, self_ns, old_timer, top->is_outermost};
    uint32_t *open_count = &walker->open_counts[new_timer | (old_timer & (is_begin - 1))];
    top->self_ns = self_ns;
    top[1] = (struct trc_running_span){time_ns, 0, new_timer, !*open_count};
    *open_count += 2 * is_begin - 1;
    walker->top += 2 * (ptrdiff_t)is_begin - 1;
    walker->time_ns = time_ns;
}

static inline bool add_ended(struct trc_timer *timer, const struct trc_running_span *span,
                             bool is_partial)
{
    return trc_summary_add(&timer->summary, (uint64_t)span->begin_ns, (uint64_t)span->self_ns,
                           span->is_outermost, is_partial);
}

static bool keep_step(struct trc_aggregator *aggregator, struct trc_step event)
{
    return !aggregator->keeps_steps || trc_array_push(&aggregator->steps, event);
}

static bool keep_span_step(struct trc_aggregator *aggregator, const struct walker *walker,
                           bool is_begin)
{
    struct trc_step event = {.time_ns = walker->time_ns, .kind = TRC_STEP_END};
    if (is_begin) {
        event.kind = walker->top->is_outermost ? TRC_STEP_BEGIN : TRC_STEP_RECURSE;
        event.label = aggregator->set.timers.items[walker->top->timer].name;
    }
    return keep_step(aggregator, event);
}

/* The hot loop. It takes the begins and ends that it has met before, up to the first record that is
 * anything else or until `batch` is full, and returns how many spans ended. */
static inline __attribute__((always_inline)) size_t pair_usual_records(
    struct pass *pass, struct trc_cursor *cursor, struct trc_running_span *batch, bool keeps_steps)
{
    struct trc_aggregator *aggregator = pass->aggregator;
    struct walker walker = take_walker(aggregator);
    struct trc_cursor records = *cursor;
    const struct trc_tick_line line = pass->line;
    const struct trc_summed_site *sites = aggregator->sites.items;
    const size_t site_mask = aggregator->sites.count - 1;
    const struct trc_running_span *bottom = aggregator->stack.items;
    const struct trc_running_span *ceiling = bottom + aggregator->stack.capacity - 1;
    struct trc_running_span *ended = batch;
    while (records.left >= sizeof(struct trc_live_record) && ended < batch + BATCH_SIZE) {
        const struct trc_live_record *record = (const struct trc_live_record *)records.at;
        const struct trc_summed_site *site = &sites[record->tag & site_mask];
        uint32_t is_begin = site->is_begin;
        if (TRC_UNLIKELY(site->usual_id != (record->tag & TRC_SITE_MASK) ||
                         !trc_tick_line_holds(&line, record->ticks) ||
                         walker.top + is_begin == bottom || walker.top == ceiling))
            break;
        records.at += sizeof *record;
        records.left -= sizeof *record;
        if (TRC_UNLIKELY(site->key_count))
            skip_values(pass->drain, site, &records);
        step(&walker, is_begin, site->timer, trc_tick_line_ns(&line, record->ticks), ended);
        ended += is_begin ^ 1;
        if (keeps_steps)
            pass->lacks_memory |= !keep_span_step(aggregator, &walker, is_begin);
    }
    put_walker_down(aggregator, &walker);
    *cursor = records;
    return (size_t)(ended - batch);
}

static __attribute__((noinline)) void sum_usual_records(struct pass *pass,
                                                        struct trc_cursor *records)
{
    struct trc_running_span batch[BATCH_SIZE];
    struct trc_timer *timers = pass->aggregator->set.timers.items;
    for (size_t count = BATCH_SIZE; count == BATCH_SIZE;) {
        count = pass->aggregator->keeps_steps ? pair_usual_records(pass, records, batch, true)
                                              : pair_usual_records(pass, records, batch, false);
        for (size_t i = 0; i < count; i++)
            if (TRC_UNLIKELY(!add_ended(&timers[batch[i].timer], &batch[i], false)))
                pass->lacks_memory = true;
    }
}

/* For a span that has just left the stack. */
static bool count_ended(struct trc_aggregator *aggregator, const struct trc_running_span *span,
                        bool is_partial)
{
    struct trc_timer *timer = &aggregator->set.timers.items[span->timer];
    size_t depth = aggregator->stack.count;
    if (is_partial)
        trc_readings_forget(&aggregator->readings, depth);
    return add_ended(timer, span, is_partial) &&
           trc_readings_count(&aggregator->readings, depth, span->is_outermost, timer);
}

/* An end with no open span does nothing. */
static bool add_begin_or_end(struct trc_aggregator *aggregator, const struct trc_summed_site *site,
                             int64_t time_ns)
{
    if (!site->is_begin && aggregator->stack.count == 1)
        return true;
    if (!trc_array_reserve(&aggregator->stack, aggregator->stack.count + 2))
        return false;
    struct walker walker = take_walker(aggregator);
    struct trc_running_span ended;
    step(&walker, site->is_begin, site->timer, time_ns, &ended);
    put_walker_down(aggregator, &walker);
    return keep_span_step(aggregator, &walker, site->is_begin) &&
           (site->is_begin || count_ended(aggregator, &ended, site->id == TRC_SITE_PARTIAL_END));
}

static void advance(struct trc_aggregator *aggregator, int64_t time_ns)
{
    time_ns = TRC_MAX(time_ns, aggregator->time_ns);
    trc_array_last(&aggregator->stack)->self_ns += time_ns - aggregator->time_ns;
    aggregator->time_ns = time_ns;
}

static bool add_instant(struct trc_aggregator *aggregator, struct trc_timer *timer, uint64_t number)
{
    timer->summary.count++;
    return keep_step(aggregator, (struct trc_step){.time_ns = aggregator->time_ns,
                                                   .number = number,
                                                   .label = timer->name,
                                                   .kind = TRC_STEP_INSTANT});
}

static bool add_sample(const struct trc_aggregator *aggregator, struct trc_timer *timer,
                       struct trc_value value)
{
    if (!timer->gauge && !(timer->gauge = calloc(1, sizeof *timer->gauge)))
        return false;
    uint64_t place = ((uint64_t)aggregator->thread << 44) + timer->gauge->count;
    trc_gauge_add(timer->gauge, &value, (struct trc_sample_order){aggregator->time_ns, place, 0});
    return true;
}

/* `words` are its begin, and its owner with whether it is partial. */
static bool add_activity(struct pass *pass, uint32_t label, const uint64_t words[2])
{
    struct trc_aggregator *aggregator = pass->aggregator;
    struct trc_timer_set *set = &aggregator->set;
    int64_t duration_ns =
        trc_activity_duration(&pass->drain->knots, &pass->line, words[0], aggregator->time_ns);
    uint32_t owner = trc_timer_set_admit(set, (uint32_t)(words[1] >> 1), label, TRC_KIND_SPAN);
    uint32_t timer = trc_timer_set_place(set, owner, label, TRC_KIND_SPAN);
    struct trc_running_span span = {duration_ns, duration_ns, timer, true};
    return timer != TRC_NONE && add_ended(&set->timers.items[timer], &span, words[1] & 1) &&
           keep_step(aggregator, (struct trc_step){.time_ns = aggregator->time_ns,
                                                   .duration_ns = duration_ns,
                                                   .label = label,
                                                   .kind = TRC_STEP_ACTIVITY});
}

static bool add_event(struct pass *pass, const struct trc_summed_site *site, uint64_t ticks,
                      struct trc_cursor values)
{
    struct trc_aggregator *aggregator = pass->aggregator;
    if (site->kind == TRC_KIND_ANNOTATE)
        return trc_readings_note(&aggregator->readings, aggregator->stack.count - 1,
                                 entry_of(pass->drain, site->id), values);
    int64_t time_ns = trc_ticks_to_ns(&pass->drain->knots, &pass->line, ticks);
    if (site->is_begin || site->kind == TRC_KIND_PARTIAL_END)
        return add_begin_or_end(aggregator, site, time_ns);
    advance(aggregator, time_ns);
    const struct trc_log_entry *entry = entry_of(pass->drain, site->id);
    uint64_t words[2] = {};
    trc_cursor_copy(&values, words, TRC_MIN(values.left, sizeof words));
    if (site->kind == TRC_KIND_ACTIVITY)
        return add_activity(pass, entry->label, words);
    struct trc_timer *timer = &aggregator->set.timers.items[site->timer];
    if (site->kind == TRC_KIND_INSTANT || !site->key_count)
        return add_instant(aggregator, timer,
                           site->key_count && type_of_key(entry, 0) == TRC_TYPE_UNSIGNED ? words[0]
                                                                                         : 0);
    return add_sample(aggregator, timer,
                      (struct trc_value){.type = type_of_key(entry, 0), .bits = words[0]});
}

static enum trc_stop sum_any_record(struct pass *pass, struct trc_cursor *records)
{
    const struct trc_live_record *record = trc_cursor_take(records, sizeof *record);
    if (!record ||
        ((record->tag & ~TRC_SITE_MASK) != pass->lap_tag && !(record->tag & TRC_ANY_LAP)))
        return TRC_STOP_AT_DAMAGE;
    if ((record->tag & TRC_SITE_MASK) == TRC_SITE_WRAP)
        return TRC_STOP_AT_WRAP;
    const struct trc_summed_site *site = find_site(pass, record->tag & TRC_SITE_MASK);
    if (!site)
        return TRC_STOP_AT_DAMAGE;
    struct trc_cursor values = *records;
    skip_values(pass->drain, site, records);
    if (records->failed)
        return TRC_STOP_AT_DAMAGE;
    pass->lacks_memory = !add_event(pass, site, record->ticks, values);
    return pass->lacks_memory ? TRC_STOP_AT_DAMAGE : TRC_STOP_AT_END;
}

static enum trc_stop sum_records(struct pass *pass, struct trc_cursor *records)
{
    enum trc_stop stop;
    do {
        stop = sum_any_record(pass, records);
        /* The hot loop knows nothing of readings. */
        if (stop == TRC_STOP_AT_END && !pass->aggregator->readings.all.count)
            sum_usual_records(pass, records);
        if (records->failed || pass->lacks_memory)
            return TRC_STOP_AT_DAMAGE;
    } while (stop == TRC_STOP_AT_END && records->left);
    return stop;
}

bool trc_aggregator_sum(struct trc_aggregator *aggregator, const struct trc_drain *drain,
                        struct trc_backlog *backlog)
{
    if (!aggregator->sites.count &&
        !(trc_array_resize(&aggregator->stack, 1) && renew_sites(aggregator, FEWEST_SITES)))
        return false;
    struct pass pass = {.aggregator = aggregator, .drain = drain};
    while (!trc_backlog_is_empty(backlog) && !backlog->is_damaged) {
        struct trc_cursor records = trc_backlog_stretch(backlog);
        pass.lap_tag = trc_lap_tag(backlog->position);
        enum trc_stop stop = sum_records(&pass, &records);
        trc_backlog_advance(backlog, records.left, stop);
    }
    return !pass.lacks_memory;
}

bool trc_aggregator_cut(struct trc_aggregator *aggregator, int64_t end_ns)
{
    const struct trc_summed_site partial_end = {.id = TRC_SITE_PARTIAL_END};
    while (aggregator->stack.count > 1)
        if (!add_begin_or_end(aggregator, &partial_end, end_ns))
            return false;
    return true;
}

bool trc_aggregator_copy_open(const struct trc_aggregator *aggregator, int64_t end_ns,
                              struct trc_timer_set *set)
{
    end_ns = TRC_MAX(end_ns, aggregator->time_ns);
    for (size_t depth = 1; depth < aggregator->stack.count; depth++) {
        struct trc_running_span span = aggregator->stack.items[depth];
        span.begin_ns = end_ns - span.begin_ns;
        span.self_ns += depth + 1 == aggregator->stack.count ? end_ns - aggregator->time_ns : 0;
        uint32_t label = aggregator->set.timers.items[span.timer].name;
        uint32_t timer = trc_timer_set_place(set, aggregator->thread, label, TRC_KIND_SPAN);
        if (timer == TRC_NONE || !add_ended(&set->timers.items[timer], &span, true))
            return false;
    }
    return true;
}

void trc_aggregator_free(struct trc_aggregator *aggregator)
{
    trc_array_free(&aggregator->steps);
    trc_timer_set_free(&aggregator->set);
    trc_array_free(&aggregator->open_counts);
    trc_array_free(&aggregator->stack);
    trc_array_free(&aggregator->sites);
    trc_array_free(&aggregator->readings.all);
}
