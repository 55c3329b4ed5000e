project('trc', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu2x', 'optimization=2', 'debug=true', 'warning_level=2'])

add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
                      '-DTRC_VERSION="@0@"'.format(meson.project_version()), language: 'c')

# The language is C23, which Meson 1.0 knows only as gnu2x.
cc = meson.get_compiler('c')
least_version = {'gcc': '>= 16', 'clang': '>= 22'}.get(cc.get_id(), '>= 0')
if not cc.version().version_compare(least_version)
  error('trc needs GCC 16 or clang 22, not @0@ @1@; name one in CC'.format(cc.get_id(), cc.version()))
endif
# Packing a struct's fields into vectors delays the loads of them that follow, in every hot loop here.
add_project_arguments(cc.get_supported_arguments('-fno-tree-slp-vectorize'), language: 'c')
root_include = include_directories('.')
# For the product's own source: generated code and tests are not held to these.
strict_args = ['-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes']
# For the tests and the benchmark. Meson 1.0 has no such cpp_std.
cpp_standard = '-std=c++23'
# An unoptimised recorder would distort the times of a parent project's debug build.
is_in_debug_build = meson.is_subproject() and get_option('optimization') in ['0', 'g']
library_options = is_in_debug_build ? ['optimization=2'] : []

threads = dependency('threads')
zstd = dependency('libzstd')
protobuf_c = dependency('libprotobuf-c')
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

command_option = get_option('command')
has_command = command_option.enabled() or (command_option.auto() and not meson.is_subproject())
has_tests = has_command and get_option('tests') and not meson.is_subproject()

# Meson's own search knows Open MPI and Intel's, but not MPICH.
mpi_option = get_option('mpi').require(has_command, error_message: 'trc-mpi needs the command')
mpi_option = mpi_option.disable_auto_if(meson.is_subproject())
mpi = dependency('mpich', required: mpi_option.disabled() ? mpi_option : false)
if not mpi.found()
  mpi = dependency('mpi', language: 'c', required: mpi_option)
endif

subdir('schemas')
subdir('format')
subdir('libtrace')
subdir('libtrace/cmake')

# One program cannot hold both gfortran's sanitizer runtime and clang's.
fortran_option = get_option('fortran').disable_auto_if(
  meson.is_subproject() or (cc.get_id() != 'gcc' and get_option('b_sanitize') != 'none'))
has_fortran = add_languages('fortran', native: false, required: fortran_option)
if has_fortran
  subdir('libtrace/fortran')
endif

if has_command
  subdir('libtrace/functions')
  subdir('cmd')
  subdir('cmd/completion')
  # Declared here so that it is built as BUILD/trc.
  trc_executable = executable('trc', 'cmd/main.c',
    link_depends: [function_modules, trc_libraries.get_shared_lib()], # for `trc record`
    c_args: strict_args, dependencies: command_dependency, install: true)
  if mpi.found()
    trc_mpi_executable = executable('trc-mpi', mpi_sources,
      c_args: strict_args, dependencies: [command_dependency, mpi], install: true)
  endif
  subdir('man')
endif

if has_tests
  subdir('libtrace/examples')
  subdir('tests')
  subdir('tests/bench')
endif
