"""The TAC KBP event nugget and coreference scores."""
