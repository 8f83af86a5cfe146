"""What a user can do, with no window and no terminal. Commands and screens are a few lines over it."""
