// Leave what is written in the log. Otherwise, closing would move it into the file.
CALL force_checkpoint_on_close = false
