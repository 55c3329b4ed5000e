#include "cmd/analysis/where.h"

#include "cmd/cli/numbers.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define OPERATOR_LIST "=, !=, <, <=, >, >=, ~ or !~"

static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

enum {
    ANY_OUTCOME = TRC_OUTCOME_LESS | TRC_OUTCOME_EQUAL | TRC_OUTCOME_GREATER | TRC_OUTCOME_UNLIKE,
    NOT_EQUAL = ANY_OUTCOME & ~TRC_OUTCOME_EQUAL,
};

/* Longer spellings come first, so that the first match is the right one. */
static const struct relation {
    const char *spelling;
    unsigned accepted;
    bool takes_glob;
    bool is_ordering;
} relations[] = {
    {"==", .accepted = TRC_OUTCOME_EQUAL},
    {"!=", .accepted = NOT_EQUAL},
    {"<=", TRC_OUTCOME_LESS | TRC_OUTCOME_EQUAL, .is_ordering = true},
    {">=", TRC_OUTCOME_GREATER | TRC_OUTCOME_EQUAL, .is_ordering = true},
    {"!~", NOT_EQUAL, .takes_glob = true},
    {"=", .accepted = TRC_OUTCOME_EQUAL},
    {"<", TRC_OUTCOME_LESS, .is_ordering = true},
    {">", TRC_OUTCOME_GREATER, .is_ordering = true},
    {"~", TRC_OUTCOME_EQUAL, .takes_glob = true},
};

static const struct relation presence = {"", .accepted = ANY_OUTCOME};

static const struct {
    const char *spelling;
    enum trc_operand_kind kind;
} keywords[] = {{"true", TRC_OPERAND_TRUE}, {"false", TRC_OPERAND_FALSE}, {"nan", TRC_OPERAND_NAN}};

static const char *after_blanks(const char *at)
{
    return at + strspn(at, BLANKS);
}

static const struct relation *relation_at(const char *at)
{
    for (size_t i = 0; i < TRC_COUNT_OF(relations); i++)
        if (strncmp(at, relations[i].spelling, strlen(relations[i].spelling)) == 0)
            return &relations[i];
    return NULL;
}

/* Taken as text, a second condition would silently match nothing. */
static bool has_joiner(const char *text)
{
    static const char *const joiners[] = {"&&", "||", " and ", " or "};
    for (size_t i = 0; i < TRC_COUNT_OF(joiners); i++)
        if (strcasestr(text, joiners[i]))
            return true;
    const char *comma = strstr(text, ", ");
    return comma && strpbrk(comma, "=~");
}

static bool refuse_joiner(struct trc_error *error)
{
    return trc_fail(error, "a condition tests one key; use two --where, or two items under "
                           "\"where\", and both must hold (quote text that only looks like two)");
}

static bool copy_word(const char *start, const char *end, char **word, struct trc_error *error)
{
    *word = strndup(start, (size_t)(end - start));
    return *word || trc_out_of_memory(error);
}

static bool take_quoted(const char **at, char **word, struct trc_error *error)
{
    const char *start = *at + 1, *end = strchr(start, **at);
    if (!end)
        return trc_fail(error, "the closing %c is missing", **at);
    *at = after_blanks(end + 1);
    return copy_word(start, end, word, error);
}

/* A key ends at an operator, and a value at the end of the text. */
static bool take_word(const char **at, bool is_key, char **word, struct trc_error *error)
{
    if (**at == '"' || **at == '\'')
        return take_quoted(at, word, error);
    const char *start = *at, *end = start;
    for (; **at && !(is_key && relation_at(*at)); ++*at)
        if (!strchr(BLANKS, **at))
            end = *at + 1;
    if (end == start || (is_key && *start == '!'))
        return trc_fail(error, "%s",
                        is_key ? "expected a key first, as in \"bytes >= 4096\""
                               : "expected a value after the operator; empty text is ''");
    return copy_word(start, end, word, error) && (!has_joiner(*word) || refuse_joiner(error));
}

static bool take_relation(const char **at, const struct relation **relation,
                          struct trc_error *error)
{
    *relation = relation_at(*at);
    if (!*relation && has_joiner(*at - 1))
        return refuse_joiner(error);
    /* Otherwise `a => 1` would compare with the text "> 1". */
    if (!*relation || relation_at(*at + strlen((*relation)->spelling)))
        return trc_fail(error, "expected " OPERATOR_LIST " after the key");
    *at = after_blanks(*at + strlen((*relation)->spelling));
    return true;
}

#define OUTCOME(a, b)                                                                              \
    ((a) < (b) ? TRC_OUTCOME_LESS : (a) > (b) ? TRC_OUTCOME_GREATER : TRC_OUTCOME_EQUAL)

static bool read_number(struct trc_condition *condition)
{
    char *end;
    long double number = strtold(condition->operand, &end);
    if (end == condition->operand || *end || isnan(number))
        return false;

    long double bounded = TRC_MAX(TRC_MIN(number, 0x1p65L), -0x1p65L);
    condition->floor = (__int128)floorl(bounded);
    condition->at_floor = OUTCOME((long double)condition->floor, bounded);

    /* A 64-bit integer means itself, but 0.1 means the double that a program calls 0.1. */
    bool is_integer = condition->at_floor == TRC_OUTCOME_EQUAL && fabsl(number) < 0x1p64L &&
                      (strcasestr(condition->operand, "0x") || !strpbrk(condition->operand, ".eE"));
    condition->nearest = strtod(condition->operand, NULL);
    condition->at_nearest = is_integer ? OUTCOME(condition->nearest, number) : TRC_OUTCOME_EQUAL;
    return true;
}

static enum trc_operand_kind read_operand(struct trc_condition *condition)
{
    for (size_t i = 0; i < TRC_COUNT_OF(keywords); i++)
        if (strcasecmp(condition->operand, keywords[i].spelling) == 0)
            return keywords[i].kind;
    return read_number(condition) ? TRC_OPERAND_NUMBER : TRC_OPERAND_TEXT;
}

static bool read_condition(const char *at, struct trc_condition *condition, struct trc_error *error)
{
    const struct relation *relation = &presence;
    if (!take_word(&at, true, &condition->key, error) ||
        (*at && !take_relation(&at, &relation, error)))
        return false;
    if (!(relation == &presence ? copy_word(at, at, &condition->operand, error)
                                : take_word(&at, false, &condition->operand, error)))
        return false;
    if (*at)
        return has_joiner(at - 1) ? refuse_joiner(error)
                                  : trc_fail(error, "expected nothing after the closing quote");

    condition->accepted = relation->accepted;
    condition->is_ordering = relation->is_ordering;
    condition->glob = trc_glob_of(condition->operand);
    condition->kind = relation->takes_glob ? TRC_OPERAND_GLOB : read_operand(condition);
    if (relation->is_ordering && condition->kind != TRC_OPERAND_NUMBER)
        return trc_fail(error, "%s needs a plain number such as 4096 or 0.5, not \"%.80s\"",
                        relation->spelling, condition->operand);
    return true;
}

bool trc_condition_parse(const char *text, struct trc_condition *condition, struct trc_error *error)
{
    *condition = (struct trc_condition){};
    if (read_condition(after_blanks(text), condition, error))
        return true;
    trc_condition_free(condition);
    return trc_fail_within(error, "in \"%.200s\": ", text);
}

static enum trc_outcome equal_if(bool same)
{
    return same ? TRC_OUTCOME_EQUAL : TRC_OUTCOME_UNLIKE;
}

static enum trc_outcome compare_integer(const struct trc_condition *condition, __int128 number)
{
    if (condition->kind != TRC_OPERAND_NUMBER)
        return TRC_OUTCOME_UNLIKE;
    /* No branch on the value, which a processor could not predict. */
    return (enum trc_outcome)((unsigned)(number < condition->floor) * TRC_OUTCOME_LESS |
                              (unsigned)(number > condition->floor) * TRC_OUTCOME_GREATER |
                              (unsigned)(number == condition->floor) * condition->at_floor);
}

static enum trc_outcome compare_double(const struct trc_condition *condition, double number)
{
    if (isnan(number))
        return equal_if(condition->kind == TRC_OPERAND_NAN);
    if (condition->kind != TRC_OPERAND_NUMBER)
        return TRC_OUTCOME_UNLIKE;
    return number == condition->nearest ? condition->at_nearest
                                        : OUTCOME(number, condition->nearest);
}

/* A glob sees a number as `trc dump` shows it. Kept apart so that the usual tests need no stack. */
__attribute__((noinline)) static bool matches_spelling(const struct trc_glob *glob,
                                                       const struct trc_value *value)
{
    if (value->type == TRC_TYPE_BOOL)
        return trc_glob_matches(glob, trc_text_of(value->bits ? "true" : "false"));
    uint8_t digits[TRC_NUMBER_ROOM];
    const uint8_t *end = value->type == TRC_TYPE_SIGNED     ? trc_put_signed(digits, value->integer)
                         : value->type == TRC_TYPE_UNSIGNED ? trc_put_unsigned(digits, value->bits)
                                                            : trc_put_double(digits, value->real);
    return trc_glob_matches(glob, (struct trc_text){(const char *)digits, (size_t)(end - digits)});
}

static enum trc_outcome compare(const struct trc_condition *condition,
                                const struct trc_value *value)
{
    if (condition->kind == TRC_OPERAND_GLOB)
        return equal_if(value->type == TRC_TYPE_STRING
                            ? trc_glob_matches(&condition->glob, trc_value_text(value))
                            : matches_spelling(&condition->glob, value));
    switch (value->type) {
    case TRC_TYPE_SIGNED:
        return compare_integer(condition, value->integer);
    case TRC_TYPE_UNSIGNED:
        return compare_integer(condition, value->bits);
    case TRC_TYPE_DOUBLE:
        return compare_double(condition, value->real);
    case TRC_TYPE_BOOL:
        return equal_if(condition->kind == (value->bits ? TRC_OPERAND_TRUE : TRC_OPERAND_FALSE));
    default:
        /* Text has no order, so even equal text must not satisfy <= or >=. */
        return equal_if(!condition->is_ordering &&
                        trc_text_equal(trc_value_text(value), condition->glob.pattern));
    }
}

bool trc_condition_holds(const struct trc_condition *condition, const struct trc_value *value)
{
    return condition->accepted & compare(condition, value);
}

void trc_condition_free(struct trc_condition *condition)
{
    free(condition->key);
    free(condition->operand);
    *condition = (struct trc_condition){};
}
