/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* Which devices and ports a command is about. A zeroed one takes them all. */
#ifndef IBV_HEALTH_MODEL_SELECTION_H
#define IBV_HEALTH_MODEL_SELECTION_H

#include "base/vec.h"
#include "model/number.h"

struct selector {
	char *device;
	struct number port; /* unknown: every port */
	bool is_glob;
};

struct selection {
	VEC(struct selector) only;
	struct strings
		exclude; /* globs for DEVICE, DEVICE/PORT or a PCI address */
	VEC(struct selector) configured; /* the ports that have a section */
};

static inline bool name_is_glob(const char *name)
{
	return strpbrk(name, "*?[");
}

/* Parses DEVICE, DEVICE/PORT or DEVICE:PORT. On success the caller frees the name. */
bool selector_parse(const char *text, struct selector *selector);
/* An unknown port stands for any of the device's. */
bool selector_matches(const struct selector *selector, const char *device,
		      struct number port);

/* Adds a list as NCCL_IB_HCA takes it. False if a part cannot be a device. */
bool selection_add(struct selection *selection, const char *list, bool exclude);
/* Whether it names the port outright, or with by_device at least its device. */
bool selection_names(const struct selection *selection, const char *device,
		     uint32_t port, bool by_device);
bool selection_excludes(const struct selection *selection, const char *device);
/* Whether an exclusion is a PCI address, and whether one is this address. */
bool selection_has_addresses(const struct selection *selection);
bool selection_excludes_function(const struct selection *selection,
				 const char *address);
/* Whether an exclusion takes back what this one of its own selectors asks for. */
bool selection_withdraws(const struct selection *selection,
			 const struct selector *only);
bool selection_has_device(const struct selection *selection,
			  const char *device);
bool selection_has_port(const struct selection *selection, const char *device,
			uint32_t port);
/* An unknown port stands for the device. */
bool selection_has(const struct selection *selection, const char *device,
		   struct number port);
/* Forgets its exclusions and the ports that have a section. */
void selection_keep_operands(struct selection *selection);
void selection_free(struct selection *selection);

#endif
