// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What a source may do, and what then reaches the parent of the reading process. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "reader/transfer.h"

static void receive(struct wire *wire, struct read_context *parent)
{
	wire->reading = true;
	transfer_receive(wire, parent);
	assert_int_equal(wire->pos, wire->len);
	wire_free(wire);
}

static void a_source_of_the_host_may_report_a_problem(void **state)
{
	struct host child = { .name = (char *)"n1", .boot_id = (char *)"b1" },
		    host = {};
	struct read_context ctx = { .source = SOURCE_HOST_NAME,
				    .host = &child };
	struct strings lines = {};
	struct wire wire = {};

	ctx_problem(&ctx, "/etc/hostname", "it is empty");
	transfer_send(&wire, &ctx, 0);
	ctx.source = SOURCE_BOOT_ID;
	transfer_send(&wire, &ctx, 0);
	receive(&wire, &(struct read_context){ .host = &host });
	assert_string_equal(host.name, "n1");
	assert_string_equal(host.boot_id, "b1");
	host_list_problems(&host, &lines);
	assert_int_equal(lines.len, 1);
	assert_string_equal(lines.at[0],
			    "cannot read /etc/hostname: it is empty");

	ctx.source = SOURCE_HOST_NAME;
	transfer_send(&wire, &ctx, 0);
	receive(&wire, &(struct read_context){ .host = &host });
	assert_int_equal(host.source_problems.len, 0);
	strings_free(&lines);
	host_free(&host);
}

/* The table of SOURCE_PORTS lists only the number of each port. */
static void a_pointer_that_a_list_leaves_out_arrives_null(void **state)
{
	struct port port = { .num = 2, .netdev = (char *)"eth0" };
	struct device child = { .ports = { &port, 1, 1 } }, device = {};
	struct wire wire = {};

	transfer_send(&wire,
		      &(struct read_context){ .source = SOURCE_PORTS,
					      .device = &child },
		      0);
	receive(&wire, &(struct read_context){ .device = &device });
	assert_int_equal(device.ports.len, 1);
	assert_int_equal(device.ports.at->num, 2);
	assert_null(device.ports.at->netdev);
	device_free(&device);
}

struct owner {
	bool flag;
	uint32_t small, neighbour;
	uint64_t large;
	struct number unknown;
	char *text;
};

#define NUMBER_IN(object, member) \
	field_number(&(struct field)FIELD(owner, member), object)

static void each_type_is_shown_as_itself(void **state)
{
	const struct owner owner = { true, 7, 9, 1ULL << 40, {}, (char *)"5" };

	assert_true(number_is(NUMBER_IN(&owner, flag), 1));
	assert_true(number_is(NUMBER_IN(&owner, small), 7));
	assert_true(number_is(NUMBER_IN(&owner, large), 1ULL << 40));
	assert_false(NUMBER_IN(&owner, unknown).known);
	assert_false(NUMBER_IN(&owner, text).known);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_source_of_the_host_may_report_a_problem),
		cmocka_unit_test(a_pointer_that_a_list_leaves_out_arrives_null),
		cmocka_unit_test(each_type_is_shown_as_itself),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
