"""What commands print, ask and show in a terminal."""
