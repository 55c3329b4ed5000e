recorder_sources = files(
  'activity.c',
  'aggregator.c',
  'background.c',
  'cells.c',
  'clock.c',
  'control.c',
  'counters.c',
  'destination.c',
  'encode.c',
  'entity.c',
  'errand.c',
  'flight.c',
  'function_spans.c',
  'held_file.c',
  'history.c',
  'identity.c',
  'lane.c',
  'ledger.c',
  'live_file.c',
  'lock.c',
  'meter_table.c',
  'meters.c',
  'named.c',
  'overhead.c',
  'patience.c',
  'policy.c',
  'query.c',
  'query_frames.c',
  'readings.c',
  'record.c',
  'registry.c',
  'replacement.c',
  'ring.c',
  'session.c',
  'settings.c',
  'site.c',
  'slow_path.c',
  'thread.c',
  'timer_set.c',
  'trace_file.c',
  'traceme.c',
)

trc_include = include_directories('include')

# The library stays loaded after dlclose(), since its thread and destructors may still run.
trc_libraries = both_libraries('trc', recorder_sources, trc_proto[1],
  c_args: strict_args,
  override_options: library_options,
  include_directories: [root_include, trc_include],
  dependencies: [zstd, protobuf_c, threads],
  # With link_whole, trc.pc would require xxHash, of which only the header is used.
  objects: format_library.extract_all_objects(recursive: true),
  gnu_symbol_visibility: 'hidden',
  link_args: ['-Wl,-z,nodelete', '-Wl,-z,now', '-Wl,--gc-sections',
              '-Wl,--version-script=' + meson.current_source_dir() / 'trc.map'],
  link_depends: 'trc.map',
  version: meson.project_version(),
  install: true)

install_headers('include/trc.h', 'include/trc_disabled.h', 'include/trc_macros.h',
  'include/trc_query.h')

import('pkgconfig').generate(trc_libraries,
  description: 'Records timers with metadata into .trc files')

trc_dependency = declare_dependency(include_directories: trc_include,
  link_with: trc_libraries.get_shared_lib())
trc_static_dependency = declare_dependency(include_directories: trc_include,
  link_with: trc_libraries.get_static_lib(), dependencies: format_dependencies)
# Meson passes a parent's dependency('trc', static: true) on as default_library.
meson.override_dependency('trc',
  get_option('default_library') == 'static' ? trc_static_dependency : trc_dependency)
