// Write everything to the file. Closing does so too, but would hide a failure.
CHECKPOINT
