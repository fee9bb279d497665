/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Messages on standard error. */
#ifndef IBV_HEALTH_BASE_DIAG_H
#define IBV_HEALTH_BASE_DIAG_H

#define PRINTF(fmt, args) __attribute__((format(printf, fmt, args)))

/* Prints "ibv_health: MESSAGE", with control characters escaped. */
void diag(const char *fmt, ...) PRINTF(1, 2);

/* Ends the program when it cannot go on, as when memory runs out. */
void diag_die(const char *message) __attribute__((noreturn));
/* The exit status of diag_die(): it must not read as a verdict. */
void diag_set_failure_status(int status);

#endif
