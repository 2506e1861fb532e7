"""What the sources hold, in the forms that slides are written from and checked against."""
