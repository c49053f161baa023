"""The dated term that `course.yml` describes: its schedule, its syllabus and its calendar."""
