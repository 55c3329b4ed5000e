#include "cmd/analysis/filter.h"

#include "format/hash.h"
#include "format/intern.h"

enum {
    GROUP_COUNT = 10, /* \0 to \9 */
    LONGEST_PATTERN = 1000,
};

bool trc_globs_add(struct trc_globs *globs, const char *pattern, struct trc_error *error)
{
    char *copy = strdup(pattern);
    if (copy && trc_array_push(&globs->patterns, copy))
        return true;
    free(copy);
    return trc_out_of_memory(error);
}

bool trc_globs_match(const struct trc_globs *globs, struct trc_text text)
{
    TRC_EACH(pattern, &globs->patterns) {
        struct trc_glob glob = trc_glob_of(*pattern);
        if (trc_glob_matches(&glob, text))
            return true;
    }
    return false;
}

bool trc_filter_keeps_name(const struct trc_filter *filter, struct trc_text name)
{
    return (!filter->include.patterns.count || trc_globs_match(&filter->include, name)) &&
           !trc_globs_match(&filter->exclude, name);
}

bool trc_filter_add_condition(struct trc_filter *filter, const char *text, struct trc_error *error)
{
    if (!trc_array_reserve(&filter->where, filter->where.count + 1))
        return trc_out_of_memory(error);
    if (!trc_condition_parse(text, &filter->where.items[filter->where.count], error))
        return false;
    filter->where.count++;
    return true;
}

/* Takes the next piece of a new name: a group's number, or -1 with the byte at `(*to)[-1]`. */
static int take_piece(const char **to)
{
    const char *at = *to;
    bool is_group = at[0] == '\\' && at[1] >= '0' && at[1] <= '9';
    *to += is_group || (at[0] == '\\' && at[1] == '\\') ? 2 : 1;
    return is_group ? at[1] - '0' : -1;
}

static bool check_groups(const struct trc_rename *rule, struct trc_error *error)
{
    for (const char *to = rule->to; *to;) {
        int group = take_piece(&to);
        if (group > 0 && (size_t)group > rule->match.re_nsub)
            return trc_fail(error, "\"%.200s\" uses \\%d, but \"%.200s\" has no such group in ( )",
                            rule->to, group, rule->pattern);
    }
    return true;
}

/* glibc reads `\d` as a plain d, so a rule written for Perl would silently match nothing. */
static bool check_dialect(const char *pattern, struct trc_error *error)
{
    for (const char *at = pattern; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (at[1] == 'd' || at[1] == 'D')
            return trc_fail(error,
                            "in \"%.200s\": POSIX regular expressions have no \\%c; write %s",
                            pattern, at[1], at[1] == 'd' ? "[0-9]" : "[^0-9]");
    return true;
}

/* Returns what follows a bracket expression, given what follows its [. */
static const char *skip_brackets(const char *at)
{
    at += *at == '^';
    for (at += *at == ']'; *at && *at != ']'; at++) {
        const char *end = at[0] == '[' && at[1] && strchr(":.=", at[1])
                              ? strstr(at + 2, (char[]){at[1], ']', 0})
                              : NULL;
        at = end ? end + 1 : at;
    }
    return at + (*at != 0);
}

/* How many copies a repeat makes of what it repeats, given what follows its {. */
static size_t take_bounds(const char **at)
{
    char *end;
    size_t least = strtoul(*at, &end, 10);
    size_t most = *end == ',' ? strtoul(end + 1, &end, 10) : least;
    *at = end + (*end == '}');
    return TRC_MIN(TRC_MAX(TRC_MAX(least, most), 1), LONGEST_PATTERN + 1);
}

/* glibc writes every repeat out, and then overflows the stack or takes gigabytes on a long result,
 * as it can on a reference back to a group. */
static bool check_cost(const char *pattern, struct trc_error *error)
{
    size_t starts[LONGEST_PATTERN + 1], depth = 0, size = 0, atom_start = 0;
    const char *at = pattern;
    while (*at && size <= LONGEST_PATTERN) {
        char byte = *at++;
        if (byte == '\\' && *at >= '1' && *at <= '9')
            return trc_fail(error, "in \"%.200s\": only the new name can refer to a group",
                            pattern);
        if (byte == '{' || byte == '+')
            size += (size - atom_start) * (byte == '+' ? 1 : take_bounds(&at) - 1);
        else if (byte == '(')
            starts[depth++] = size;
        else if (byte == ')' && depth)
            atom_start = starts[--depth];
        else if (byte != '*' && byte != '?')
            atom_start = size;
        size++;
        at = byte == '[' ? skip_brackets(at) : at + (byte == '\\' && *at);
    }
    return size <= LONGEST_PATTERN ||
           trc_fail(error,
                    "\"%.200s\" is too long: with its repeats written out, it has over %d parts",
                    pattern, LONGEST_PATTERN);
}

static bool compile(regex_t *match, const char *pattern, struct trc_error *error)
{
    int fault = regcomp(match, pattern, REG_EXTENDED);
    if (!fault)
        return true;
    char reason[128];
    regerror(fault, match, reason, sizeof reason);
    return trc_fail(error, "\"%.200s\" is not a regular expression: %s", pattern, reason);
}

static void free_rename(struct trc_rename *rule)
{
    regfree(&rule->match);
    free(rule->pattern);
    free(rule->to);
}

bool trc_filter_add_rename(struct trc_filter *filter, const char *pattern, const char *to,
                           struct trc_error *error)
{
    if (!*pattern)
        return trc_fail(error, "the regular expression is empty");
    if (!trc_array_reserve(&filter->renames, filter->renames.count + 1))
        return trc_out_of_memory(error);
    struct trc_rename *rule = &filter->renames.items[filter->renames.count];
    if (!check_dialect(pattern, error) || !check_cost(pattern, error) ||
        !compile(&rule->match, pattern, error))
        return false;
    rule->pattern = strdup(pattern);
    rule->to = strdup(to);
    if (!(rule->pattern && rule->to ? check_groups(rule, error) : trc_out_of_memory(error))) {
        free_rename(rule);
        return false;
    }
    filter->renames.count++;
    return true;
}

static void append_part(struct trc_buffer *buffer, const char *bytes, regoff_t start, regoff_t end)
{
    if (end > start)
        trc_buffer_append(buffer, bytes + start, (size_t)(end - start));
}

static bool apply_rename(const struct trc_rename *rule, struct trc_text name,
                         struct trc_buffer *renamed)
{
    const char *bytes = name.size ? name.bytes : "";
    regmatch_t groups[GROUP_COUNT] = {{0, (regoff_t)name.size}};
    if (regexec(&rule->match, bytes, GROUP_COUNT, groups, REG_STARTEND) != 0)
        return false;
    renamed->count = 0;
    /* Even an empty name then has an address. */
    trc_buffer_room(renamed, 0);
    append_part(renamed, bytes, 0, groups[0].rm_so);
    for (const char *to = rule->to; *to;) {
        int group = take_piece(&to);
        if (group < 0)
            trc_buffer_append(renamed, to - 1, 1);
        else
            append_part(renamed, bytes, groups[group].rm_so, groups[group].rm_eo);
    }
    append_part(renamed, bytes, groups[0].rm_eo, (regoff_t)name.size);
    return true;
}

bool trc_filter_rename(const struct trc_filter *filter, struct trc_text name,
                       struct trc_buffer *renamed)
{
    TRC_EACH(rule, &filter->renames)
        if (apply_rename(rule, name, renamed))
            return true;
    return false;
}

bool trc_filter_selects(const struct trc_filter *filter)
{
    return filter->include.patterns.count || filter->exclude.patterns.count ||
           filter->under.patterns.count || filter->threads.patterns.count ||
           filter->processes.patterns.count || filter->where.count || filter->min_duration_ns ||
           filter->max_depth || filter->from.given || filter->to.given || filter->frames.first;
}

bool trc_filter_changes(const struct trc_filter *filter)
{
    return trc_filter_selects(filter) || filter->renames.count || filter->redact.patterns.count;
}

static uint64_t mix(uint64_t hash, uint64_t number)
{
    uint64_t pair[] = {hash, number};
    return trc_hash(pair, sizeof pair);
}

static uint64_t mix_string(uint64_t hash, const char *string)
{
    return mix(hash, trc_hash(string, strlen(string)));
}

/* A hash of a list whose order and repeats mean nothing. */
struct set_hash {
    struct trc_intern seen;
    uint64_t sum;
};

static void add_member(struct set_hash *set, uint64_t member)
{
    size_t known = set->seen.keys.count;
    if (trc_intern_add(&set->seen, TRC_KEY(member)) >= known)
        set->sum += member;
}

uint64_t trc_filter_fingerprint(const struct trc_filter *filter)
{
    const struct trc_globs *lists[] = {&filter->include, &filter->exclude,   &filter->under,
                                       &filter->threads, &filter->processes, &filter->redact};
    struct set_hash set = {};
    for (size_t i = 0; i < TRC_COUNT_OF(lists); i++)
        TRC_EACH(pattern, &lists[i]->patterns)
            add_member(&set, mix_string(i, *pattern));
    TRC_EACH(condition, &filter->where) {
        uint64_t test = mix(condition->accepted, condition->kind);
        add_member(&set, mix_string(mix_string(test, condition->key), condition->operand));
    }
    trc_intern_free(&set.seen);

    uint64_t hash = mix(mix(set.sum, (uint64_t)filter->min_duration_ns), filter->max_depth);
    TRC_EACH(rule, &filter->renames)
        hash = mix_string(mix_string(hash, rule->pattern), rule->to);
    return hash;
}

static void free_globs(struct trc_globs *globs)
{
    TRC_EACH(pattern, &globs->patterns)
        free(*pattern);
    trc_array_free(&globs->patterns);
}

void trc_filter_free(struct trc_filter *filter)
{
    struct trc_globs *lists[] = {&filter->include, &filter->exclude,   &filter->under,
                                 &filter->threads, &filter->processes, &filter->redact};
    for (size_t i = 0; i < TRC_COUNT_OF(lists); i++)
        free_globs(lists[i]);
    TRC_EACH(condition, &filter->where)
        trc_condition_free(condition);
    trc_array_free(&filter->where);
    TRC_EACH(rule, &filter->renames)
        free_rename(rule);
    trc_array_free(&filter->renames);
    *filter = (struct trc_filter){};
}
