"""The saved results of `bench` and `tune`, and the judge of "faster" that `tuning` and `insights` share."""
