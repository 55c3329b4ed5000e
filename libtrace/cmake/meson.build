cmake_paths = {
  'libdir': get_option('prefix') / get_option('libdir'),
  'includedir': get_option('prefix') / get_option('includedir'),
  'version': meson.project_version(),
}

foreach name : ['trc-config.cmake', 'trc-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_paths, format: 'cmake@',
    install_dir: get_option('libdir') / 'cmake/trc')
endforeach
