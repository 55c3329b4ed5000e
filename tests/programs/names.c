/* Records a span, an instant and an activity for each argument, under TRC_OUTPUT. */
#include <trc.h>

int main(int count, char **words)
{
    for (int i = 1; i < count; i++) {
        trc_begin(words[i]);
        TRC_INSTANT(words[i]);
        trc_end();
        trc_activity_end(trc_activity_begin(words[i]));
    }
    for (int round = 0; round < 2 && count == 1; round++) {
        TRC_SCOPE("literal#n=7#");
        TRC_SCOPE("both#n=7#", TRC_ARG("raw", "a#b,c=d#"));
        trc_begin_handle(trc_handle_of("handle#n=7#"));
        trc_begin("named#n=7#");
        if (trc_end_named("named") != 0)
            return 1;
        trc_end();
    }
    return 0;
}
