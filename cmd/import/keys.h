/* The keys under which an imported event keeps what JSON has and metadata lacks, so that an export
 * can put it back. trc-import(1) lists them for users.
 *
 * In an imported recording, a dot in a key leads into a nested object, unless the key is reserved,
 * and text that trc_json_stands_for_itself() is JSON. Two companions mark the exceptions. */
#ifndef TRC_CMD_IMPORT_KEYS_H
#define TRC_CMD_IMPORT_KEYS_H

#include "format/model.h"

#define TRC_RESERVED_PREFIX "trc."
#define TRC_FIELD_PREFIX "trc.event." /* and the name of a field that stood beside "args" */

/* The companions of the key that follows the prefix. The first holds that key with an underscore
 * for each dot that does not nest, and without any ending that was added to make it unique. The
 * second says that the value is a string. */
#define TRC_PATH_PREFIX "trc.path."
#define TRC_TEXT_PREFIX "trc.text."

enum trc_key {
    TRC_KEY_CATEGORY,
    TRC_KEY_PHASE, /* unless it is X, B, C or i; empty for a flow mark that was no event itself */
    TRC_KEY_NAME,  /* of a flow */
    TRC_KEY_ID,
    TRC_KEY_LOCAL_ID,
    TRC_KEY_GLOBAL_ID,
    TRC_KEY_BIND_ID,
    TRC_KEY_ID_SCOPE,
    TRC_KEY_INSTANT_SCOPE,
    TRC_KEY_ODD_ARGS, /* "args" that are no object */
    TRC_KEY_THREAD_TIME,
    TRC_KEY_THREAD_DURATION,
    TRC_KEY_END_THREAD_TIME,
    TRC_KEY_SERIES,     /* of a counter, unless it is "value" */
    TRC_KEY_SAME_EVENT, /* this counter and the one before it */
    TRC_KEY_COUNT,
};

static inline struct trc_text trc_key_text(enum trc_key key)
{
    static const char *const texts[TRC_KEY_COUNT] = {
        [TRC_KEY_CATEGORY] = TRC_CATEGORY_KEY,
        [TRC_KEY_PHASE] = TRC_FIELD_PREFIX "ph",
        [TRC_KEY_NAME] = TRC_FIELD_PREFIX "name",
        [TRC_KEY_ID] = TRC_FIELD_PREFIX "id",
        [TRC_KEY_LOCAL_ID] = TRC_FIELD_PREFIX "id2.local",
        [TRC_KEY_GLOBAL_ID] = TRC_FIELD_PREFIX "id2.global",
        [TRC_KEY_BIND_ID] = TRC_FIELD_PREFIX "bind_id",
        [TRC_KEY_ID_SCOPE] = TRC_FIELD_PREFIX "scope",
        [TRC_KEY_INSTANT_SCOPE] = TRC_FIELD_PREFIX "s",
        [TRC_KEY_ODD_ARGS] = TRC_FIELD_PREFIX "args",
        [TRC_KEY_THREAD_TIME] = TRC_FIELD_PREFIX "tts",
        [TRC_KEY_THREAD_DURATION] = TRC_FIELD_PREFIX "tdur",
        [TRC_KEY_END_THREAD_TIME] = "trc.end_tts",
        [TRC_KEY_SERIES] = "trc.series",
        [TRC_KEY_SAME_EVENT] = "trc.same_event",
    };
    return trc_text_of(texts[key]);
}

/* The phases that become instants, and those of them whose id ties them to an activity. */
#define TRC_STEP_PHASES "nTp"
#define TRC_INSTANT_PHASES "iIRNODPvVc()" TRC_STEP_PHASES

/* The metadata event that gives a process its rank, where they differ within a file. */
#define TRC_RANK_EVENT "trc.rank"

static inline bool trc_text_is(struct trc_text text, const char *literal)
{
    return text.size == strlen(literal) && memcmp(text.bytes, literal, strlen(literal)) == 0;
}

static inline bool trc_text_starts_with(struct trc_text text, const char *literal)
{
    return text.size >= strlen(literal) && memcmp(text.bytes, literal, strlen(literal)) == 0;
}

#endif
