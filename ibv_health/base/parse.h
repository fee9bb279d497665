/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Numbers as people type them. Each parser takes a whole string or fails. */
#ifndef IBV_HEALTH_BASE_PARSE_H
#define IBV_HEALTH_BASE_PARSE_H

#include <stdbool.h>
#include <stdint.h>

/* Decimal digits, or hexadecimal ones after 0x. */
bool parse_u64(const char *text, uint64_t *value);
/* The same at the start of a text. Returns what follows, or NULL. */
const char *parse_leading_u64(const char *text, uint64_t *value);
/* "0.5", "200ms", "10m": seconds, or ms, s, m, h, d or w; up to ten years. */
bool parse_duration_ms(const char *text, uint64_t *ms);
/* "400", "2.5", "400G", "400 Gb/s": gigabits a second, as Mb/s. */
bool parse_rate_mbps(const char *text, uint64_t *mbps);
/* "4096", "64K", "256MiB": bytes, or K, M, G or T as powers of 1024. */
bool parse_size(const char *text, uint64_t *bytes);
/* A number that is not negative, such as "0.5" or "1e-12". */
bool parse_real(const char *text, double *value);
bool parse_bool(const char *text, bool *value);

/* The same values as text. Each result lasts to the end of the block. */
#define FORMAT_SIZE 32
#define format_u64(value) format_u64_into((char[FORMAT_SIZE]){}, value)
#define format_gbps(mbps) format_gbps_into((char[FORMAT_SIZE]){}, mbps)
#define format_duration(ms) format_duration_into((char[FORMAT_SIZE]){}, ms)

const char *format_u64_into(char *buf, uint64_t value);
const char *format_gbps_into(char *buf, uint64_t mbps);
const char *format_duration_into(char *buf, uint64_t ms);

#endif
