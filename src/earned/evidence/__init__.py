"""What was knowable at each message: calls and their outcomes, the ledger, the policy and the record."""
