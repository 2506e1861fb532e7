"""What the job store says about speed."""
