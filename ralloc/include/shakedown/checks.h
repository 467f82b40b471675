/* Ownership checks for a program that is linked with libshakedown-ralloc in place of its own ralloc.c.
 *
 *   #define RUN_PASS(shader, pass) do { pass(shader); shakedown_check(shader, #pass); } while (0)
 *
 * Findings go to standard error, and a program that had one exits with status 1. SHAKEDOWN_OPTIONS=help=1 lists the
 * options. With checks=0 these functions do nothing, and they always pass over a null pointer.
 */

#ifndef SHAKEDOWN_CHECKS_H
#define SHAKEDOWN_CHECKS_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Follows every pointer from `root`, and reports those that lead to a freed block or out of what `root` owns. All that
 * this thread has done since its last check is laid to `pass`. No other thread may be using the tree. */
void shakedown_check(const void* root, const char* pass);

/* The same, just after a pass that should have freed all garbage. What `root` owns and cannot reach is reported too. */
void shakedown_check_sweep(const void* root, const char* pass);

/* Declares `owner` and all that it owns read-only until it is freed. Any tree may then point into it. */
void shakedown_freeze(const void* owner);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
