/*
 * At exit, ibsim's preload cancels its receiving thread and waits for it, while it holds a lock
 * that the thread takes for each reply. So a program that ends with a MAD in flight can hang for
 * ever. A signal makes that one thread notice that it is cancelled.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

/* Long enough that the thread can only be waiting for the lock. */
enum { PATIENCE_SECONDS = 1 };

static _Thread_local bool cancelled_receiver;

int pthread_cancel(pthread_t thread)
{
    int (*next)(pthread_t);
    *(void **)&next = dlsym(RTLD_NEXT, "pthread_cancel");
    Dl_info caller;
    cancelled_receiver =
        dladdr(__builtin_return_address(0), &caller) && strstr(caller.dli_fname, "libumad2sim");
    return next(thread);
}

static void notice_cancellation(int number)
{
    (void)number;
    pthread_testcancel();
}

int pthread_join(pthread_t thread, void **result)
{
    int (*next)(pthread_t, void **);
    *(void **)&next = dlsym(RTLD_NEXT, "pthread_join");
    if (cancelled_receiver) {
        cancelled_receiver = false;
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += PATIENCE_SECONDS;
        if (pthread_timedjoin_np(thread, result, &deadline) == 0)
            return 0;
        sigaction(SIGRTMAX, &(struct sigaction){.sa_handler = notice_cancellation}, NULL);
        pthread_kill(thread, SIGRTMAX);
    }
    return next(thread, result);
}
