// Start a transaction, so that many small writes wait for the disk only once.
BEGIN TRANSACTION
