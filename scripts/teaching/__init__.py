"""Let a transformer label raw text, so that our network can learn from more than the labelled documents."""
