#include "scenario.h"

#include <string.h>

static const struct scenario *const tables[] = {
    basic_scenarios,  death_scenarios,    fork_scenarios,     signal_scenarios, thread_scenarios,
    volume_scenarios, activity_scenarios, identity_scenarios, script_scenarios};

int main(int count, char **words)
{
    for (size_t i = 0; count > 1 && i < sizeof tables / sizeof tables[0]; i++) {
        for (const struct scenario *scenario = tables[i]; scenario->name; scenario++) {
            if (strcmp(scenario->name, words[1]) == 0) {
                scenario->run(words + 2);
                return 0;
            }
        }
    }
    fputs("usage: scenarios NAME WORD...\n", stderr);
    return 2;
}
