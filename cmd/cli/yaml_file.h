/* A YAML file within the limits that trc.yaml(5) states, with the line of every node. libcyaml's
 * own line numbers are often wrong, and it passes tags and second documents in silence. */
#ifndef TRC_CMD_CLI_YAML_FILE_H
#define TRC_CMD_CLI_YAML_FILE_H

#include "format/buffer.h"
#include "format/error.h"

#include <yaml.h>

/* A zeroed file may be freed. */
struct trc_yaml_file {
    const char *path;
    struct trc_buffer bytes;
    yaml_document_t document; /* a tree, since aliases are refused; no scalar holds NUL */
};

/* Fills a zeroed buffer with the bytes of a file. */
typedef bool trc_yaml_reader(const char *path, struct trc_buffer *bytes, struct trc_error *error);

trc_yaml_reader trc_yaml_read_bytes;

/* `path` must outlive the file. Free the file even after a failure. */
bool trc_yaml_file_read(struct trc_yaml_file *file, const char *path, trc_yaml_reader *reader,
                        struct trc_error *error);

/* Puts "PATH:LINE: " in front of the error's message, and returns false. */
bool trc_yaml_blame(const struct trc_yaml_file *file, yaml_mark_t mark, struct trc_error *error);

#define trc_yaml_fail(file, mark, error, ...)                                                      \
    (trc_error_set(error, 0, __VA_ARGS__), trc_yaml_blame(file, mark, error))

/* Whether a node is absent, empty, `~` or `null`. */
bool trc_yaml_is_null(const yaml_node_t *node);

void trc_yaml_file_free(struct trc_yaml_file *file);

#endif
