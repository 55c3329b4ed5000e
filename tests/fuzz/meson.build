# Only tests/fuzz/run builds these, with clang. Each name stands for fuzz_NAME.c.
fuzzers = []

fuzz_main = static_library('trc_fuzz_main', '../../cmd/main.c',
  c_args: '-Dmain=trc_main', dependencies: command_dependency, build_by_default: false)

fuzz_harness = static_library('trc_fuzz', 'exercise.c', 'harness.c', 'records.c', 'survey.c',
  link_with: fuzz_main, dependencies: command_dependency, build_by_default: false)

fuzz_dependency = declare_dependency(link_with: fuzz_harness,
  dependencies: [command_dependency, trc_static_dependency])

foreach name : ['catalog', 'chunks', 'config', 'environment', 'glob', 'json', 'live', 'scan', 'units',
                'where']
  fuzzers += executable('fuzz_' + name, 'fuzz_' + name + '.c',
    link_args: ['-fsanitize=fuzzer'] + (name == 'config' ? ['-Wl,--wrap=regcomp'] : []),
    dependencies: fuzz_dependency, build_by_default: false)
endforeach

fuzzers += executable('seeds', 'seeds.c', dependencies: fuzz_dependency, build_by_default: false)

alias_target('fuzzers', fuzzers)
