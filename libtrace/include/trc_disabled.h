/* The functions of <trc.h> under -DTRC_DISABLE: they do nothing, and need no library. */
#ifndef TRC_DISABLED_H
#define TRC_DISABLED_H

#include <errno.h>

#define TRC_STUB_(declaration, ...)                                                                \
    TRC_INLINE_ declaration                                                                        \
    {                                                                                              \
        __VA_ARGS__;                                                                               \
    }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* clang-format off */
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
TRC_STUB_(int trc_start(const char *path, const struct trc_options *options), return 0)
TRC_STUB_(int trc_stop(void), return 0)
TRC_STUB_(int trc_flush(void), return 0)
TRC_STUB_(int trc_snapshot(const char *path), return 0)
TRC_STUB_(void trc_pause(void), return)
TRC_STUB_(void trc_resume(void), return)

TRC_STUB_(void trc_begin(const char *name), return)
TRC_STUB_(void trc_end(void), return)
TRC_STUB_(void trc_frame(void), return)
TRC_STUB_(trc_activity trc_activity_begin(const char *name), return 0)
TRC_STUB_(int trc_activity_end(trc_activity activity), return 0)
TRC_STUB_(int trc_end_named(const char *name), return 0)
TRC_STUB_(trc_handle trc_handle_of(const char *name), return 0)
TRC_STUB_(void trc_begin_handle(trc_handle handle), return)
TRC_STUB_(int trc_end_handle(trc_handle handle), return 0)
TRC_STUB_(int trc_add_span(const char *name, int64_t duration_ns), return 0)
TRC_STUB_(void trc_flow_out(uint64_t id), return)
TRC_STUB_(void trc_flow_in(uint64_t id), return)

/* Every name is empty. */
TRC_STUB_(size_t trc_encode_op(char *out, size_t size, const char *name, const char *type),
          if (size) *out = 0; return 0)
TRC_STUB_(size_t trc_encode_op_override(char *out, size_t size, const char *name, const char *type),
          return trc_encode_op(out, size, name, type))
TRC_STUB_(size_t trc_encode(char *out, size_t size, const char *name, const struct trc_arg *args,
                            size_t count), return trc_encode_op(out, size, name, ""))
TRC_STUB_(size_t trc_encode_append(char *text, size_t size, const struct trc_arg *args,
                                   size_t count), return size ? __builtin_strlen(text) : 0)

TRC_STUB_(uint64_t trc_guid_static(const char *text), return 0)
TRC_STUB_(uint64_t trc_guid_next(void), return 0)
TRC_STUB_(uint64_t trc_entity(const char *name, const char *type), return 0)
TRC_STUB_(int trc_entity_link(uint64_t from, enum trc_link link, uint64_t to), return 0)
TRC_STUB_(int trc_entity_label(uint64_t entity, const char *text), return 0)

TRC_STUB_(int trc_set_rank(int rank), return 0)
TRC_STUB_(void trc_thread_set_name(const char *name), return)
TRC_STUB_(struct trc_thread_entry trc_thread_self(void),
          struct trc_thread_entry none = {0, 0, 0, 0, ""}; return none)
TRC_STUB_(int trc_thread_find(enum trc_thread_key key, uint64_t id, struct trc_thread_entry *entry),
          return -ENOENT)
TRC_STUB_(size_t trc_thread_list(struct trc_thread_entry *entries, size_t capacity), return 0)
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */
/* clang-format on */

#pragma GCC diagnostic pop
#undef TRC_STUB_

#endif
