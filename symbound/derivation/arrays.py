"""The notation of matrices."""
