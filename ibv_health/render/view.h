/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which part of a sample is shown, and the words that all its forms share. */
#ifndef IBV_HEALTH_RENDER_VIEW_H
#define IBV_HEALTH_RENDER_VIEW_H

#include "model/host.h"
#include "model/sample.h"
#include "model/selection.h"

struct view {
	const struct selection *selection;
	struct strings counters; /* globs; none for every counter */
	const struct host
		*host; /* for the ports' roles; NULL if it is not at hand */
};

struct port_sample_list {
	const struct port_sample **at;
	size_t len, cap;
};

/* The port samples that it has, with mlx5_2 before mlx5_10, for the caller to vec_free(). */
struct port_sample_list view_ports(const struct view *view,
				   const struct port_samples *ports);
/* PORT_NETWORK unless the host shows otherwise. */
enum port_role view_role(const struct view *view, const struct port_sample *ps);
/* Whether it is a VF that is known to have had no traffic and no error. */
bool view_is_idle_vf(const struct view *view, const struct sample *sample,
		     const struct port_sample *ps);
/* Whether some counter of the port sample matches the glob. */
bool port_sample_has_counter(const struct port_sample *ps, const char *glob);

bool view_has_port(const struct view *view, const struct port_sample *ps);
bool view_has_counter(const struct view *view, const char *name);
bool view_has_event(const struct view *view, const struct event *event);

/* "mlx5_0/1", "efa_0" or "", safe to print, for the caller to free. */
char *view_place(const char *device, struct number port);
/* The widest place among the port samples shown, and at least least. */
int view_place_width(const struct view *view, const struct port_samples *ports,
		     int least);

/* Moves a cut back to before a number that it splits, which would read as a smaller one. */
size_t view_whole_numbers(const char *text, size_t len);

/* Each result lasts to the end of the block. */
#define VIEW_SIZE 48
#define VIEW_BUF ((char[VIEW_SIZE]){})
/* 2026-01-05T10:00:01.000Z */
#define view_utc(ms) view_utc_into(VIEW_BUF, ms)
/* Local time in strftime()'s format, with milliseconds if asked. */
#define view_local(ms, format, fine) view_local_into(VIEW_BUF, ms, format, fine)
/* "12", "0.25", "3.40k" or "25.1M"; "-" for NAN. */
#define view_amount(value) view_amount_into(VIEW_BUF, value)
/* A port's traffic as Gb/s or packets a second; "-" if it is unknown. */
#define view_traffic(ps, role) view_traffic_into(VIEW_BUF, ps, role)
/* The link's rate in Gb/s, or "-". */
#define view_rate(ps) view_rate_into(VIEW_BUF, ps)
/* The most telling of its signs: "pause=62%", "ecn=3%", "cnp=1.20k", "wait=3.10M", "0" or "-". */
#define view_congestion(congestion) view_congestion_into(VIEW_BUF, congestion)
#define VIEW_CONGESTION_WIDTH 10

#define VIEW_DATE_TIME "%Y-%m-%d %H:%M:%S"
#define VIEW_TIME "%H:%M:%S"

const char *view_utc_into(char *buf, uint64_t ms);
const char *view_local_into(char *buf, uint64_t ms, const char *format,
			    bool fine);
const char *view_amount_into(char *buf, double value);
const char *view_traffic_into(char *buf, const struct port_sample *ps,
			      enum counter_role role);
const char *view_congestion_into(char *buf, struct congestion congestion);
const char *view_rate_into(char *buf, const struct port_sample *ps);

double port_sample_gbps(const struct port_sample *ps, enum counter_role role);
/* Whether its bytes are all of its netdev's, RDMA or not. */
bool port_sample_counts_netdev(const struct port_sample *ps);

#endif
