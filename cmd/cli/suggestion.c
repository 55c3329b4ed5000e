#include "cmd/cli/suggestion.h"

#include <ctype.h>

enum {
    LONGEST_NAME = 32,
    SHORTEST_ABBREVIATION = 3,
};

static int folded(char letter)
{
    return letter == '-' ? '_' : tolower((unsigned char)letter);
}

static bool alike(char a, char b)
{
    return folded(a) == folded(b);
}

/* How many letters must be added, removed, replaced or swapped with a neighbour. */
static size_t edit_distance(struct trc_text a, struct trc_text b)
{
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            size_t least = i + j;
            if (i && j)
                least = TRC_MIN(TRC_MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                                cost[i - 1][j - 1] + !alike(a.bytes[i - 1], b.bytes[j - 1]));
            if (i > 1 && j > 1 && alike(a.bytes[i - 1], b.bytes[j - 2]) &&
                alike(a.bytes[i - 2], b.bytes[j - 1]))
                least = TRC_MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[a.size][b.size];
}

void trc_suggestion_offer(struct trc_suggestion *suggestion, const char *name)
{
    struct trc_text typed = suggestion->typed, known = trc_text_of(name);
    if (typed.size > LONGEST_NAME || known.size > LONGEST_NAME)
        return;
    size_t distance = edit_distance(typed, known);
    bool is_slip = distance <= TRC_MAX(typed.size, known.size) / 3;
    bool is_abbreviation =
        typed.size >= SHORTEST_ABBREVIATION && typed.size + distance == known.size;
    if ((is_slip || is_abbreviation) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}
