/* OTF2's event writer, with the floor's clock. For one thread only. It is given names and strings
 * as ready-made references, and writes no definitions, so it is spared every look-up. */
#include <err.h>
#include <otf2/otf2.h>

#include "clock.h"

enum {
    EVENT_CHUNK_BYTES = 1 << 20,
    DEFINITION_CHUNK_BYTES = 4 << 20,
    NUMBER_ATTRIBUTE = 0,
    WORD_ATTRIBUTE = 1
};

static OTF2_Archive *archive;
static OTF2_EvtWriter *writer;
static OTF2_AttributeList *attributes;

INLINE void check(OTF2_ErrorCode code)
{
    if (code != OTF2_SUCCESS)
        errx(1, "OTF2: %s", OTF2_Error_GetDescription(code));
}

INLINE OTF2_RegionRef begin_span(OTF2_RegionRef region, OTF2_AttributeList *list)
{
    check(OTF2_EvtWriter_Enter(writer, list, read_ticks(), region));
    return region;
}

INLINE void end_span(const OTF2_RegionRef *region)
{
    check(OTF2_EvtWriter_Leave(writer, NULL, read_ticks(), *region));
}

INLINE OTF2_AttributeList *attributes_of(int64_t number, uint64_t word)
{
    check(OTF2_AttributeList_AddInt64(attributes, NUMBER_ATTRIBUTE, number));
    check(OTF2_AttributeList_AddStringRef(attributes, WORD_ATTRIBUTE, (OTF2_StringRef)word));
    return attributes;
}

#define OPEN_REGION __attribute__((cleanup(end_span), unused)) const OTF2_RegionRef open_region
#define SPAN(index, name) OPEN_REGION = begin_span(index, NULL)
#define SPAN_WITH(index, name, number, word)                                                       \
    OPEN_REGION = begin_span(index, attributes_of(number, word))

static OTF2_FlushType always_flush(void *user, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool final)
{
    (void)user, (void)type, (void)location, (void)caller, (void) final;
    return OTF2_FLUSH;
}

static bool recorder_start(const char *path)
{
    static const OTF2_FlushCallbacks callbacks = {.otf2_pre_flush = always_flush};
    archive =
        OTF2_Archive_Open(path, "trace", OTF2_FILEMODE_WRITE, EVENT_CHUNK_BYTES,
                          DEFINITION_CHUNK_BYTES, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!archive)
        return false;
    check(OTF2_Archive_SetFlushCallbacks(archive, &callbacks, NULL));
    check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    check(OTF2_Archive_OpenEvtFiles(archive));
    writer = OTF2_Archive_GetEvtWriter(archive, 0);
    attributes = OTF2_AttributeList_New();
    return writer && attributes;
}

static bool recorder_stop(void)
{
    check(OTF2_AttributeList_Delete(attributes));
    check(OTF2_Archive_CloseEvtWriter(archive, writer));
    check(OTF2_Archive_CloseEvtFiles(archive));
    return OTF2_Archive_Close(archive) == OTF2_SUCCESS;
}
