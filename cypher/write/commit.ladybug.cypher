// End the transaction.
COMMIT
