"""What decides whether an answer is right. A submission that is being graded can't read these."""
