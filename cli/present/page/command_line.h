/* Says how a page was made. */
#pragma once

#include "cli/options/choices.h"
#include "formats/document.h"

/* Sets the page's name, its question and its command line. That spells out a configuration's
 * defaults, and leaves out the options that change no figure, so the page does not depend on them.
 */
void present_command_line(struct document *document, const struct choices *choices);

/* As a shell takes it. The second puts a blank before it. */
void add_shell_word(struct buf *line, const char *word);
void add_input_word(struct buf *line, const char *input);
