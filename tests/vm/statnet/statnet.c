// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A netdev for tests, stat0, that drops what it is given and claims to be a
 * 400 Gb/s port of any driver, with any ethtool statistics:
 *
 *	insmod statnet.ko driver=mlx5_core names=rx_crc_errors_phy,rx_prio3_pause
 *	echo 5,700 >/sys/module/statnet/parameters/values
 *
 * While "stuck" is set, a request for them keeps the network lock. "calls" counts them.
 */
#include <linux/delay.h>
#include <linux/etherdevice.h>
#include <linux/ethtool.h>
#include <linux/module.h>

static char *driver = "statnet", *names[64];
static unsigned long values[64];
static int count, calls;
static bool stuck;
static struct net_device *dev;

module_param(driver, charp, 0444);
module_param(calls, int, 0444);
module_param(stuck, bool, 0644);
module_param_array(names, charp, &count, 0444);
module_param_array(values, ulong, NULL, 0644);

static netdev_tx_t transmit(struct sk_buff *skb, struct net_device *dev)
{
	dev_kfree_skb(skb);
	return NETDEV_TX_OK;
}

static void get_drvinfo(struct net_device *dev, struct ethtool_drvinfo *info)
{
	strscpy(info->driver, driver, sizeof(info->driver));
}

static int get_link_ksettings(struct net_device *dev,
			      struct ethtool_link_ksettings *link)
{
	link->base.speed = 400000;
	link->base.duplex = DUPLEX_FULL;
	return 0;
}

static int get_sset_count(struct net_device *dev, int set)
{
	return set == ETH_SS_STATS ? count : -EOPNOTSUPP;
}

static void get_strings(struct net_device *dev, u32 set, u8 *out)
{
	for (int i = 0; i < count; i++)
		strscpy(out + i * ETH_GSTRING_LEN, names[i], ETH_GSTRING_LEN);
}

static void get_stats(struct net_device *dev, struct ethtool_stats *stats,
		      u64 *out)
{
	calls++;
	while (READ_ONCE(stuck))
		msleep(20);
	for (int i = 0; i < count; i++)
		out[i] = values[i];
}

static int change_carrier(struct net_device *dev, bool on)
{
	(on ? netif_carrier_on : netif_carrier_off)(dev);
	return 0;
}

static const struct net_device_ops netdev_ops = {
	.ndo_start_xmit = transmit,
	.ndo_change_carrier = change_carrier,
};
static const struct ethtool_ops ethtool_ops = {
	.get_drvinfo = get_drvinfo,
	.get_link = ethtool_op_get_link,
	.get_link_ksettings = get_link_ksettings,
	.get_sset_count = get_sset_count,
	.get_strings = get_strings,
	.get_ethtool_stats = get_stats,
};

static int __init statnet_init(void)
{
	int err;

	dev = alloc_netdev(0, "stat%d", NET_NAME_ENUM, ether_setup);
	if (!dev)
		return -ENOMEM;
	dev->netdev_ops = &netdev_ops;
	dev->ethtool_ops = &ethtool_ops;
	eth_hw_addr_random(dev);
	err = register_netdev(dev);
	if (err)
		free_netdev(dev);
	return err;
}

static void __exit statnet_exit(void)
{
	unregister_netdev(dev);
	free_netdev(dev);
}

module_init(statnet_init);
module_exit(statnet_exit);
MODULE_DESCRIPTION("A netdev with made-up ethtool statistics");
MODULE_LICENSE("Dual BSD/GPL");
