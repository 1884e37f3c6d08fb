/*
 * ibsim's preload reads 32 bytes past its own buffer for every MAD, which would stop any program
 * that was built with AddressSanitizer. That asks this function what to overlook.
 */
const char *__asan_default_suppressions(void);

const char *__asan_default_suppressions(void)
{
    return "interceptor_via_lib:libumad2sim.so\n";
}
