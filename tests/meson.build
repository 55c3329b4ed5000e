subdir('unit')
subdir('fuzz')

# Debian's python3-* packages serve only its own interpreter, whichever comes first on PATH.
python = find_program('/usr/bin/python3', 'python3', required: false)

if add_languages('cpp', native: false, required: false)
  subdir('programs')
  if python.found()
    test('cli', python, suite: 'cli', timeout: 3600, depends: test_programs,
      args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', meson.current_source_dir() / 'cli'],
      env: {'TRC_BUILD': meson.project_build_root()})
  endif
endif
