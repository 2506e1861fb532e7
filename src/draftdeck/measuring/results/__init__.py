"""The saved results of `bench` and `tune`, which `tuning` writes and `insights` reads."""
