/* From one event of Chrome JSON to items. */
#ifndef TRC_CMD_IMPORT_EVENT_H
#define TRC_CMD_IMPORT_EVENT_H

#include "cmd/import/json.h"
#include "cmd/import/parcel.h"

/* Reads the object at `json`. If that has a phase and `json` does not fail, it is an event: the
 * parcel takes it, and the result is true. */
bool trc_read_event(struct trc_parcel *parcel, struct trc_json *json);

#endif
