#include "cli/pager.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/saving/destination.h"

enum { COMMAND_NOT_FOUND = 127 }; /* the shell's status */

static bool overflows_terminal(struct str text) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0)
        return false;
    size_t lines = 0;
    for (; text.at && lines <= size.ws_row; lines++)
        str_split(&text, '\n');
    return lines > size.ws_row;
}

bool pager_show(struct str text) {
    const char *pager = getenv("PAGER");
    if (!pager)
        pager = "command -v less >/dev/null || exit 127; less";
    if (pager[0] == '\0' || str_is(str_of(getenv("TERM")), "dumb") || !overflows_terminal(text))
        return false;
    setenv("LESS", "FRX", 0);        /* show colours, and leave the text on the screen */
    FILE *input = popen(pager, "w"); /* NOLINT(cert-env33-c): $PAGER is a shell's command */
    if (!input)
        return false;
    /* Ctrl-C is for the pager, which would otherwise be left to fight the shell for the keys. */
    void (*on_interrupt)(int) = signal(SIGINT, SIG_IGN);
    write_fully(fileno(input), text);
    int status = pclose(input);
    signal(SIGINT, on_interrupt);
    return !WIFEXITED(status) || WEXITSTATUS(status) != COMMAND_NOT_FOUND;
}
