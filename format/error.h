/* The one error type. Code fills it in and returns false; only cmd/ prints it. */
#ifndef TRC_FORMAT_ERROR_H
#define TRC_FORMAT_ERROR_H

struct trc_error {
    int number; /* the errno behind it, or 0 */
    char message[1024];
};

void trc_error_set(struct trc_error *error, int number, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts text in front of the message: the file, line or flag that the callee did not know. */
void trc_error_prefix(struct trc_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These evaluate to false, for `return trc_fail(...)`. A nonzero `number` adds ": " and its text.
 */
#define trc_fail_errno(error, number, ...) (trc_error_set(error, number, __VA_ARGS__), false)
#define trc_fail(error, ...) trc_fail_errno(error, 0, __VA_ARGS__)
#define trc_fail_within(error, ...) (trc_error_prefix(error, __VA_ARGS__), false)
#define trc_out_of_memory(error) (trc_error_set_out_of_memory(error), false)

void trc_error_set_out_of_memory(struct trc_error *error);

/* Cleanup at the declaration, so that a failure is a plain return. */
#define TRC_AUTO(function) __attribute__((cleanup(function)))

#endif
