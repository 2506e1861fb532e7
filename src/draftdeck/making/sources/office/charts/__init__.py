"""The charts of Word, Excel and PowerPoint."""
