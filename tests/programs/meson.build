# What the tests in ../cli run to exercise the recorder.
test_programs = [
  executable('scenarios',
    'main.c', 'scenario.c', 'basics.c', 'deaths.c', 'forks.c', 'signals.c', 'threads.c', 'volume.c',
    'activities.c', 'identities.c', 'script.c',
    dependencies: [trc_dependency, threads, cc.find_library('rt', required: false)]),
  executable('queries', 'queries.c', 'scenario.c', dependencies: [trc_dependency, threads]),
  executable('own_allocator', 'own_allocator.c', 'scenario.c',
    dependencies: [trc_dependency, threads]),
  executable('plugin_host', 'plugin_host.c',
    dependencies: [threads, cc.find_library('dl', required: false)]),
  shared_module('lesser_machine', 'lesser_machine.c', name_prefix: ''),
  shared_module('stepping_clock', 'stepping_clock.c', name_prefix: ''),
]

foreach name : ['plugin_a', 'plugin_b']
  test_programs += shared_module(name, 'plugin.c', name_prefix: '',
    c_args: '-DPLUGIN_NAME="@0@"'.format(name), dependencies: trc_dependency)
endforeach

foreach linkage, library : {'shared': trc_dependency, 'static': trc_static_dependency}
  foreach source : ['c_macros.c', 'cxx_macros.cc', 'lifetimes.cc']
    test_programs += executable(source.split('.')[0] + '_' + linkage, source,
      dependencies: [library, threads], cpp_args: cpp_standard)
  endforeach
endforeach

foreach name : ['metered', 'names']
  test_programs += executable(name, name + '.c', dependencies: [trc_dependency, threads])
endforeach

# Meson 1.0 does not know GCC 16's version of OpenMP, and would take it for none.
if cc.links('int main(void) {\n#pragma omp parallel\n;}', args: '-fopenmp', name: 'OpenMP')
  test_programs += executable('openmp_c', 'openmp.c',
    c_args: '-fopenmp', link_args: '-fopenmp', dependencies: trc_dependency)
endif
if has_fortran
  openmp_fortran = dependency('openmp', language: 'fortran', required: false)
  if openmp_fortran.found()
    test_programs += executable('openmp_fortran', 'openmp.f90',
      dependencies: [trc_fortran_dependency, openmp_fortran])
  endif
endif
