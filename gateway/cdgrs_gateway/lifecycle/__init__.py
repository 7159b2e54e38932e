"""What spans every service's store: backup, restore and erasure."""
