// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Crashes in its own code, so that the kernel logs its name and its file's. */
int main(void)
{
	__builtin_trap();
}
