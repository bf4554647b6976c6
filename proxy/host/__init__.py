"""What memsieve keeps on the machine that it runs on, and asks of it.

files      private folders, locks, and files that appear whole or not at all
keyring    the master key, and the keys derived from it
tls        certificates, for the ports and for the servers that memsieve calls
renewal    values made from files that are replaced while in use
logs       JSON lines on standard error
heap       gives freed memory back to the system
"""
