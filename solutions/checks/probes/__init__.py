"""What tries out a student's functions and models. A submission can read these: no answers here."""
