// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The switch port of a port, and how far the listing that names it can be trusted. */
#include "base/text.h"
#include "topology/far_end.h"

static void add_far_end(struct far_ends *ends, const struct near_end *near,
			const struct cable *cable, const char *member)
{
	struct far_end *end = vec_push(ends);

	*end = (struct far_end){ .cable = cable, .member = member };
	if (!cable)
		return;
	if (near->lid && cable->lid && near->lid != cable->lid)
		end->doubt = "that is stale: the port has another LID now";
	else if (cable->is_contested)
		end->doubt = "that has another cable on this switch port too";
	end->is_outdated = end->doubt;
	if (!end->doubt &&
	    cable->saved_ms + TOPOLOGY_STALE_MS < clock_ms(CLOCK_REALTIME))
		end->doubt = "that is over a week old, and may be stale";
	if (!end->doubt && near->dropped_ms > cable->saved_ms)
		end->doubt =
			"the link has been down since, so its cable may have been moved";
}

void far_ends_find(const struct topology *topology, const struct near_end *near,
		   struct far_ends *ends)
{
	size_t netdevs = near->netdevs && near->host ? near->netdevs->len : 0;

	for (size_t i = 0; i < netdevs; i++) {
		const char *netdev = near->netdevs->at[i];

		add_far_end(ends, near,
			    topology_find_netdev(topology, near->host, netdev),
			    netdevs > 1 ? netdev : NULL);
	}
	if (netdevs)
		return;
	if (near->guid || !near->host)
		add_far_end(ends, near,
			    topology_find_guid(topology, near->guid), NULL);
	else
		add_far_end(ends, near,
			    topology_find_described(topology, near->host,
						    near->device),
			    NULL);
}

const struct far_end *far_ends_pick(const struct far_ends *ends,
				    const char *member)
{
	vec_for_each(end, ends)
		if (end->cable &&
		    (ends->len == 1 || text_equal(end->member, member)))
			return end;
	return NULL;
}

char *far_ends_describe(const struct far_ends *ends)
{
	const struct far_end *known = NULL;
	struct strbuf buf;
	FILE *out = strbuf_open(&buf);

	vec_for_each(end, ends) {
		fputs(end == ends->at ? "" : " and ", out);
		if (end->cable)
			fprintf(out, "%s port %s", end->cable->switch_name,
				end->cable->switch_port);
		else
			fputs("not in the topology", out);
		if (end->member)
			fprintf(out, " for %s", end->member);
		if (end->cable && !(known && known->doubt))
			known = end;
	}
	if (known)
		fprintf(out, ", by a topology of %s%s%s", far_end_date(known),
			known->doubt ? "; but " : "", known->doubt ?: "");
	return strbuf_close(&buf);
}

void json_put_far_end(struct json_object *object, const struct far_end *end)
{
	json_put_text(object, "switch", end ? end->cable->switch_name : NULL);
	json_put_text(object, "switch_port",
		      end ? end->cable->switch_port : NULL);
	json_put_text(object, "switch_doubt", end ? end->doubt : NULL);
}
