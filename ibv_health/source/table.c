// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The code behind each row of model/source_list.h, and the freeing of a host. */
#include "source/table.h"

const struct source *const sources[SOURCES] = {
#define SOURCE(id, name, ...) &source_##name,
#include "model/source_list.h"
#undef SOURCE
};

void sources_clear(source_set set, void *owner)
{
	for_each_source(id, set)
		fields_clear(sources[id]->fields, owner);
}

static void problems_free(struct problems *problems)
{
	vec_for_each(problem, problems)
		free(problem->text);
	vec_free(problems);
}

void port_free(struct port *port)
{
	sources_clear(sources_of_scope(SCOPE_PORT), port);
	counters_free(&port->counters);
}

void device_forget(struct device *device)
{
	source_set own = sources_of_scope(SCOPE_DEVICE);

	vec_for_each(port, &device->ports)
		port_free(port);
	sources_clear(own, device);
	counters_free(&device->counters);
	problems_free(&device->problems);
	device->sources.read &= ~own;
	device->sources.failed &= ~own;
	device->sources.absent &= ~own;
	device->sources.busy &= ~own;
}

void device_free(struct device *device)
{
	device_forget(device);
	if (device->setup)
		sources_clear(sources_of_scope(SCOPE_SETUP), device->setup);
	free(device->setup);
	free(device->name);
	free(device->uverbs);
	memset(device, 0, sizeof(*device));
}

void host_free(struct host *host)
{
	vec_for_each(device, &host->devices)
		device_free(device);
	vec_free(&host->devices);
	vec_for_each(process, &host->processes)
		sources_clear(sources_of_scope(SCOPE_PROCESS), process);
	vec_free(&host->processes);
	sources_clear(sources_of_scope(SCOPE_HOST), host);
	problems_free(&host->source_problems);
	strings_free(&host->problems);
	strings_free(&host->text_errors);
	free(host->unanswered);
	memset(host, 0, sizeof(*host));
}

void hosts_free(struct hosts *hosts)
{
	vec_for_each(host, hosts)
		host_free(host);
	vec_free(hosts);
}
