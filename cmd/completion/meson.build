install_data('trc.bash', rename: 'trc',
  install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('trc.zsh', rename: '_trc', install_dir: get_option('datadir') / 'zsh/site-functions')
