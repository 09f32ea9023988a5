"""The post office: receiving and sending mail, the quota, and the waits that mail causes."""
