# One program per recorder, all from one workload. Only `ninja bench-programs` builds them.
otf2 = dependency('otf2', required: false, include_type: 'system')
lttng_ust = dependency('lttng-ust', required: false, include_type: 'system')

# name: [the recorder's header, more flags, its library]
bench_recorders = {
  'none': ['none', [], threads],
  'floor': ['floor', [], threads],
  'csv': ['csv', [], threads],
  'trc': ['trc', [], trc_dependency],
  'trc-arguments': ['trc', ['-DWITH_ARGUMENTS'], trc_dependency],
  'trc-name': ['trc_name', [], trc_dependency],
  'trc-many-names': ['trc_many_names', [], trc_dependency],
  'trc-handle': ['trc_handle', [], trc_dependency],
  'trc-activity': ['trc_activity', [], trc_dependency],
  'trc-level': ['trc_level', [], trc_dependency],
  'trc-frames': ['trc_frames', [], trc_dependency],
  'meter-cpu': ['meter', ['-DWITH_CPU_CLOCK'], threads],
  'meter-faults': ['meter', [], threads],
  'uftrace': ['none', ['-finstrument-functions'], threads],
  'otf2': ['otf2', [], otf2],
  'otf2-arguments': ['otf2', ['-DWITH_ARGUMENTS'], otf2],
  'lttng': ['lttng', [], lttng_ust],
  'lttng-arguments': ['lttng', ['-DWITH_ARGUMENTS'], lttng_ust],
}

bench_driver = static_library('bench_driver', 'workload/driver.c', build_by_default: false)

bench_programs = []
foreach name, recorder : bench_recorders
  if recorder[2].found()
    bench_programs += executable('workload-' + name, 'workload/workload.c',
      c_args: ['-DRECORDER="recorder_@0@.h"'.format(recorder[0])] + recorder[1],
      include_directories: 'workload', link_with: bench_driver,
      dependencies: [threads, recorder[2]], build_by_default: false)
  endif
endforeach

if is_variable('trc_fortran_dependency')
  bench_programs += executable('workload-trc-fortran', 'workload/workload.f90',
    link_with: bench_driver, link_language: 'fortran',
    dependencies: [threads, trc_fortran_dependency], build_by_default: false)
endif

shape_programs = {'shapes': ['c', trc_dependency], 'shapes-static': ['c', trc_static_dependency]}
if add_languages('cpp', native: false, required: false)
  shape_programs += {'shapes-cxx': ['cc', trc_dependency]}
endif
foreach name, program : shape_programs
  bench_programs += executable('workload-' + name, 'workload/shapes.' + program[0],
    dependencies: [threads, program[1]], cpp_args: cpp_standard, build_by_default: false)
endforeach

alias_target('bench-programs', bench_programs)
