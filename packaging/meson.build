generate = executable('generate', 'generate.c', dependencies: core_dep)

datadir = get_option('datadir')
foreach made : [
  ['opstat.1.in', 'opstat.1', get_option('mandir') / 'man1'],
  ['opstat.bash.in', 'opstat', datadir / 'bash-completion/completions'],
  ['opstat.zsh.in', '_opstat', datadir / 'zsh/site-functions'],
]
  custom_target(
    made[0].underscorify(),
    input: made[0],
    output: made[1],
    command: [generate, '@INPUT@'],
    capture: true,
    install: true,
    install_dir: made[2],
  )
endforeach

install_data('../README.md', '../LICENSE', install_dir: datadir / 'doc/opstat')
install_subdir('../docs', install_dir: datadir / 'doc/opstat')
install_subdir('../examples', install_dir: datadir / 'doc/opstat')
