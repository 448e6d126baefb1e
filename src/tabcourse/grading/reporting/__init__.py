"""What a run writes: the gradebook, the pages, and the files for Canvas and Moodle."""
