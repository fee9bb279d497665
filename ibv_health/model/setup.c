// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Telling RoCE ports from others, and freeing a host's set-up. */
#include "base/text.h"
#include "model/setup.h"

bool port_is_roce(const struct device *device, const struct port *port)
{
	return text_equal(port->link_layer, LINK_LAYER_ETHERNET) &&
	       (!device->node_type.known ||
		number_is(device->node_type, IBV_NODE_CA));
}

static void library_free(struct library *library)
{
	vec_for_each(provider, &library->providers) {
		free(provider->name);
		free(provider->file);
		free(provider->release);
		free(provider->other_abi);
	}
	vec_free(&library->providers);
	free(library->path);
	free(library->release);
	free(library->config_dir);
}

void setup_free(struct setup *setup)
{
	for (size_t i = 0; setup->efa && i < setup->devices.len; i++)
		efa_table_free(&setup->efa[i]);
	free(setup->efa);
	vec_for_each(device, &setup->devices) {
		vec_for_each(hop, &device->hops) {
			free(hop->lower);
			free(hop->upper);
		}
		vec_free(&device->hops);
		vec_free(&device->ports);
	}
	vec_free(&setup->devices);
	vec_for_each(card, &setup->mics) {
		free(card->name);
		free(card->state);
		free(card->scif_status);
	}
	vec_free(&setup->mics);
	library_free(&setup->library);
	strings_free(&setup->hidden_devices);
	free(setup->ibstat);
	free(setup->ibstat_kind);
	memset(setup, 0, sizeof(*setup));
}
