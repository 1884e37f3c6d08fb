"""Tests that need real verbs, and the guest that provides them."""
