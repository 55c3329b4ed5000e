# Each name stands for test_NAME.c; unit.h shows how to write one.
unit_tests = [
  'escape',
  'noise',
  'numbers',
  'summary_chunks',
  'table',
  'glob',
  'units',
  'where',
  'meters',
  'traceme',
]

cunit = dependency('cunit', required: false, disabler: true)
unit_main = static_library('trc_unit_main', 'main.c',
  include_directories: root_include, dependencies: cunit)

foreach name : unit_tests
  program = executable('test_' + name, 'test_' + name + '.c',
    link_whole: unit_main, dependencies: [cunit, command_dependency, trc_static_dependency])
  test(name, program, suite: 'unit', timeout: 300)
endforeach
