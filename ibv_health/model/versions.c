// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Frees what versions.h describes. */
#include "model/versions.h"

void mapped_libraries_free(struct mapped_libraries *libraries)
{
	vec_for_each(library, libraries) {
		free(library->path);
		free(library->release);
	}
	vec_free(libraries);
}

void process_free(struct process *process)
{
	free(process->command);
	free(process->user);
	vec_free(&process->devices);
	mapped_libraries_free(&process->libraries);
}

void versions_free(struct versions *versions)
{
	for (size_t i = 0; i < versions->host.devices.len; i++) {
		struct device_software *software = &versions->software[i];

		free(software->module);
		free(software->version);
		free(software->source_version);
		vec_free(&software->creators);
		vec_free(&software->holders);
		efa_table_free(&versions->efa[i]);
	}
	vec_for_each(process, &versions->processes)
		process_free(process);
	vec_free(&versions->processes);
	strings_free(&versions->problems);
	free(versions->software);
	free(versions->efa);
	free(versions->kernel);
	host_free(&versions->host);
}
