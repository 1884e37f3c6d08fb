/*
 * Makes one allocation fail: the FAIL_ALLOCATION-th of the main thread since main began. If the
 * program ends before it has come to that one, this says so on standard error.
 */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int main_function(int argc, char **argv, char **environment);

enum { MOST_FRAMES = 32 };

static _Thread_local long countdown __attribute__((tls_model("initial-exec")));
static main_function *program;

#define FIND_NEXT(pointer, name)                                                                   \
    if (!(pointer))                                                                                \
    *(void **)&(pointer) = dlsym(RTLD_NEXT, name)

/* ibsim's preload stands for the kernel, and does not survive a failure. */
static bool is_for_simulator(void)
{
    void *frames[MOST_FRAMES];
    Dl_info caller;
    for (int i = backtrace(frames, MOST_FRAMES); i-- > 0;)
        if (dladdr(frames[i], &caller) && strstr(caller.dli_fname, "umad2sim"))
            return true;
    return false;
}

/* LeakSanitizer excuses what the loader keeps, but cannot recognise it through this malloc. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:/ld-linux\n";
}

static bool fails(void)
{
    if (countdown <= 0 || --countdown > 0)
        return false;
    if (is_for_simulator()) {
        countdown = 1;
        return false;
    }
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    static void *(*next)(size_t);
    FIND_NEXT(next, "malloc");
    return fails() ? NULL : next(size);
}

void *calloc(size_t count, size_t size)
{
    static void *(*next)(size_t, size_t);
    FIND_NEXT(next, "calloc");
    return fails() ? NULL : next(count, size);
}

void *realloc(void *memory, size_t size)
{
    static void *(*next)(void *, size_t);
    FIND_NEXT(next, "realloc");
    return fails() ? NULL : next(memory, size);
}

static int counted_main(int argc, char **argv, char **environment)
{
    const char *number = getenv("FAIL_ALLOCATION");
    countdown = number ? strtol(number, NULL, 10) : 0;
    int status = program(argc, argv, environment);
    if (countdown > 0)
        fputs("no allocation failed\n", stderr);
    countdown = 0;
    return status;
}

typedef int start_function(main_function *, int, char **, void *, void *, void *, void *);
start_function __libc_start_main;

int __libc_start_main(main_function *entry, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end)
{
    static start_function *next;
    FIND_NEXT(next, "__libc_start_main");
    program = entry;
    return next(counted_main, argc, argv, init, fini, loader_fini, stack_end);
}
