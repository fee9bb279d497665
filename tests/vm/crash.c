// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Faults in its own code. The kernel's line then begins with the process's name,
 * which that of a trap does not, and ends with the whole name of its file.
 */
int main(void)
{
	static const int read_only = 1;

	*(volatile int *)&read_only = 0;
	return 0;
}
