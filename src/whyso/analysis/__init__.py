"""Reviews to an `Analysis`: each sentence is read once, and everything later works on the result."""
