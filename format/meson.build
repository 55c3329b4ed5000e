format_sources = files(
  'arena.c',
  'array.c',
  'block.c',
  'boot.c',
  'buffer.c',
  'builder.c',
  'catalog.c',
  'column.c',
  'copy.c',
  'decoder.c',
  'drain.c',
  'error.c',
  'fetch.c',
  'finish.c',
  'frame.c',
  'gauge.c',
  'glob.c',
  'hash.c',
  'histogram.c',
  'index.c',
  'intern.c',
  'io.c',
  'links.c',
  'load.c',
  'pairing.c',
  'records.c',
  'recovery_read.c',
  'recovery_write.c',
  'scan.c',
  'shapes.c',
  'stack.c',
  'summary.c',
  'summary_chunks.c',
  'timer.c',
  'timer_message.c',
  'ticks.c',
  'trace.c',
  'writer.c',
)

format_dependencies = [zstd, protobuf_c, xxhash, threads]

records_library = static_library('trc_records', trc_proto, override_options: library_options,
  dependencies: protobuf_c, gnu_symbol_visibility: 'hidden', pic: true)

format_library = static_library('trc_format', format_sources, trc_proto[1],
  c_args: strict_args, include_directories: root_include, dependencies: format_dependencies,
  link_whole: records_library, gnu_symbol_visibility: 'hidden', pic: true,
  override_options: library_options)

format_dependency = declare_dependency(link_with: format_library, sources: trc_proto[1],
  include_directories: root_include, dependencies: format_dependencies)
