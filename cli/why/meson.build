sources += files(
  'answer.c',
  'diagnosis.c',
  'rules.c',
  'words.c',
)
