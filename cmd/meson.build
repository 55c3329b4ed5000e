command_sources = files(
  'analysis/callers.c',
  'analysis/census.c',
  'analysis/entities.c',
  'analysis/entity_times.c',
  'analysis/figures.c',
  'analysis/filter.c',
  'analysis/frame_marks.c',
  'analysis/frame_split.c',
  'analysis/frames.c',
  'analysis/lookahead.c',
  'analysis/longest.c',
  'analysis/meters.c',
  'analysis/plan.c',
  'analysis/ranking.c',
  'analysis/road.c',
  'analysis/selection.c',
  'analysis/slice.c',
  'analysis/slice_tables.c',
  'analysis/summaries.c',
  'analysis/tally.c',
  'analysis/where.c',
  'analysis/window.c',
  'analysis/workers.c',
  'cli/arguments.c',
  'cli/census_json.c',
  'cli/census_text.c',
  'cli/config.c',
  'cli/config_outline.c',
  'cli/escape.c',
  'cli/fields.c',
  'cli/help.c',
  'cli/message.c',
  'cli/numbers.c',
  'cli/output.c',
  'cli/program.c',
  'cli/reading.c',
  'cli/rewrite.c',
  'cli/settings.c',
  'cli/spellings.c',
  'cli/stats_data.c',
  'cli/stats_frames.c',
  'cli/stats_table.c',
  'cli/suggestion.c',
  'cli/table.c',
  'cli/units.c',
  'cli/yaml_file.c',
  'dump.c',
  'export.c',
  'export/call_tree.c',
  'export/chrome.c',
  'export/colour.c',
  'export/csv.c',
  'export/dot.c',
  'export/flamegraph.c',
  'export/folded.c',
  'export/gzip.c',
  'export/line_merge.c',
  'export/listing.c',
  'export/packets.c',
  'export/perfetto.c',
  'export/pieces.c',
  'export/pprof.c',
  'export/tracks.c',
  'filter.c',
  'import.c',
  'import/document.c',
  'import/event.c',
  'import/import.c',
  'import/json.c',
  'import/pair.c',
  'import/sorter.c',
  'import/source.c',
  'import/times.c',
  'import/write.c',
  'info.c',
  'merge.c',
  'record.c',
  'record/family.c',
  'record/parts.c',
  'record/variables.c',
  'recover.c',
  'stats.c',
  'verify.c',
)

# The recorder's table of settings, without the recorder.
command_sources += files('../libtrace/meter_table.c', '../libtrace/settings.c')

# Scripts and styles as C strings: export/flamegraph.js is TRC_FLAMEGRAPH_JS in cmd/embedded.h.
fs = import('fs')
embedded = configuration_data()
foreach path : ['export/flamegraph.css', 'export/flamegraph.js']
  embedded.set_quoted('TRC_' + fs.name(path).underscorify().to_upper(),
    fs.read(path).replace('\\', '\\\\').replace('\n', '\\n').replace('?', '\\?'))
endforeach
configure_file(output: 'embedded.h', configuration: embedded)

pprof_dependency = declare_dependency(sources: pprof_proto[1],
  link_with: static_library('trc_pprof', pprof_proto, dependencies: protobuf_c))

command_dependencies = [
  pprof_dependency,
  declare_dependency(include_directories: trc_include),
  declare_dependency(sources: perfetto_proto[1], link_with: static_library('trc_perfetto',
    perfetto_proto, dependencies: protobuf_c)),
  format_dependency,
  dependency('libcyaml'),
  dependency('yaml-0.1'),
  dependency('zlib'),
  cc.find_library('m', required: false),
]

# Everything but main.c, so that unit tests can link it.
command_library = static_library('trc_command', command_sources,
  c_args: strict_args, dependencies: command_dependencies)

command_dependency = declare_dependency(link_with: command_library,
  dependencies: command_dependencies)
