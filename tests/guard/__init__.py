"""The guard on real applications, each of which is the oracle for what reached it."""
