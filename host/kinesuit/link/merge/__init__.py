"""However many boards, found as they come and go, as one wearer on one clock."""
