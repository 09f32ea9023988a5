"""The referee's money: it brings the chain into line with the ledger, and reports what moved."""
