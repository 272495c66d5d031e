"""What the server's accounts share on purpose. Nothing imports it while there is only one."""
