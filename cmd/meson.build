command_sources = files(
  'cli/config.c',
  'cli/config_outline.c',
  'cli/yaml_file.c',
  'cli/program.c',
  'cli/help.c',
  'cli/arguments.c',
  'cli/settings.c',
  'cli/suggestion.c',
  'analysis/filter.c',
  'analysis/where.c',
  'analysis/glob.c',
  'dump.c',
  'export.c',
  'info.c',
  'analysis/census.c',
  'cli/census_json.c',
  'cli/census_text.c',
  'cli/escape.c',
  'cli/numbers.c',
  'cli/output.c',
  'cli/spellings.c',
  'cli/table.c',
  'export/chrome.c',
  'export/gzip.c',
  'export/line_merge.c',
  'export/listing.c',
  'export/pieces.c',
  'export/tracks.c',
  'cli/units.c',
)

command_dependencies = [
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
