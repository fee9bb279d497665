// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* The command table. */
int main(void)
{
	return 2;
}
