#include "libtrace/identity.h"

#include "format/text.h"
#include "libtrace/lock.h"

#include <errno.h>
#include <sys/prctl.h>
#include <unistd.h>

struct identity {
    struct trc_thread_entry entry;
    struct identity *older, *newer; /* NULL unless it is registered */
    bool has_own_name;
};

static thread_local __attribute__((tls_model("initial-exec"))) struct identity self;
static struct identity everyone = {.older = &everyone, .newer = &everyone};
static uint32_t next_index;

bool trc_identity_is_registered(void)
{
    return self.older;
}

const struct trc_thread_entry *trc_identity(void)
{
    if (!self.has_own_name)
        prctl(PR_GET_NAME, memset(self.entry.name, 0, sizeof self.entry.name));
    if (self.older)
        return &self.entry;
    self.entry.index = next_index++;
    self.entry.tid = (uint32_t)gettid();
    self.entry.pthread = (uint64_t)pthread_self();
    self.entry.cupti_id = (uint32_t)self.entry.pthread;
    self.older = everyone.older;
    self.newer = &everyone;
    everyone.older = self.older->newer = &self;
    return &self.entry;
}

void trc_identity_forget(void)
{
    if (!self.older)
        return;
    self.older->newer = self.newer;
    self.newer->older = self.older;
    self.older = self.newer = NULL;
}

void trc_identity_restart(void)
{
    everyone.older = everyone.newer = &everyone;
    self.older = self.newer = NULL;
    next_index = 0;
}

void trc_identity_set_name(const char *name)
{
    size_t size = name ? strnlen(name, sizeof self.entry.name - 1) : 0;
    while (size && (name[size] & 0xc0) == 0x80) /* not in the middle of a UTF-8 character */
        size--;
    memset(self.entry.name, 0, sizeof self.entry.name);
    trc_copy_bytes(self.entry.name, name, size);
    self.has_own_name = size;
}

int trc_thread_find(enum trc_thread_key key, uint64_t id, struct trc_thread_entry *entry)
{
    if ((unsigned)key > TRC_THREAD_CUPTI_ID || !entry)
        return -EINVAL;
    TRC_LOCK_TO_END_OF_BLOCK;
    for (const struct identity *thread = everyone.newer; thread != &everyone;
         thread = thread->newer) {
        const uint64_t ids[] = {[TRC_THREAD_INDEX] = thread->entry.index,
                                [TRC_THREAD_TID] = thread->entry.tid,
                                [TRC_THREAD_PTHREAD] = thread->entry.pthread,
                                [TRC_THREAD_CUPTI_ID] = thread->entry.cupti_id};
        if (ids[key] == id) {
            *entry = thread->entry;
            return 0;
        }
    }
    return -ENOENT;
}

size_t trc_thread_list(struct trc_thread_entry *entries, size_t capacity)
{
    TRC_LOCK_TO_END_OF_BLOCK;
    size_t count = 0;
    for (const struct identity *thread = everyone.newer; thread != &everyone;
         thread = thread->newer, count++)
        if (count < capacity)
            entries[count] = thread->entry;
    return count;
}
