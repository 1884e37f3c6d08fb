#include <fabricmap/trace.h>

#include "base/input.h"

#include <string.h>

#define BLANKS " \t"

/* Ends the next word in place. NULL at the end of the line, or at a comment. */
static char *take_word(char **rest)
{
    char *word = *rest + strspn(*rest, BLANKS);
    if (!*word || *word == '#')
        return NULL;
    bool quoted = *word == '"';
    word += quoted;
    char *end = word + strcspn(word, quoted ? "\"" : BLANKS);
    *rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

bool fm_pairs_read(const char *path, fm_pair_handler *handler, void *user, struct fm_error *error)
{
    struct input input;
    bool ok = input_read_text(&input, path, error);
    for (char *line; ok && (line = input_next_line(&input));) {
        const char *from = take_word(&line);
        const char *to = from ? take_word(&line) : NULL;
        if (from && (!to || take_word(&line)))
            ok = fm_fail_at(error, input.name, input.line,
                            "give a source and a destination, and nothing else, on each line");
        else if (from)
            ok = handler(from, to, user) || fm_fail_while(error, "%s:%u", input.name, input.line);
    }
    input_free(&input);
    return ok;
}
